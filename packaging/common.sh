# shellcheck shell=bash
# Sourced by the scripts beside it and by .ci/run.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
data="${XDG_DATA_HOME:-$HOME/.local/share}/paceline"
paceline="$root/build/bin/paceline"

say() { printf '==> %s\n' "$*"; }

# Installs those of the given Debian packages that are missing, through sudo where needed.
install_packages() {
    local missing=() package as_root=()
    for package in "$@"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        as_root=(sudo)
        if ! command -v sudo >/dev/null; then
            echo "These packages are missing, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
    fi
    say "Installing with apt: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Sets `python` to the PyTorch environment's interpreter, and `tools` to a folder with the pinned test and lint tools.
# They stay out of the environment itself, which may be the user's own.
use_python_tools() {
    local pins="$root/packaging/requirements-dev.txt"
    python=$("$paceline" runtime path)
    tools="$data/tools/$({ cat "$pins" && "$python" -VV; } | sha256sum | cut -c1-16)"
    if [[ ! -d $tools ]]; then
        say "Installing with pip into $tools: $(xargs <"$pins")"
        rm -rf "$tools.part"
        "$python" -m pip install -q --target "$tools.part" -r "$pins"
        mv "$tools.part" "$tools"
    fi
}

# run_tests [TEST]... -- [OPTION]...
# Runs those pytest tests, or all: two at a time, then one by one those whose timing matters. With options, pytest runs once.
run_tests() {
    local pytest=(env "PYTHONPATH=$tools" "$python" -m pytest) shared=0 alone=0 none_selected=5
    while [[ $1 != -- ]]; do
        pytest+=("$1")
        shift
    done
    shift
    if (($#)); then
        "${pytest[@]}" "$@"
        return
    fi
    "${pytest[@]}" -m "not alone" -n 2 || shared=$?
    "${pytest[@]}" -m alone || alone=$?
    ((shared == 0 && (alone == 0 || alone == none_selected)))
}
