# shellcheck shell=bash
# Sourced by the scripts beside it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
data="${XDG_DATA_HOME:-$HOME/.local/share}/paceline"
paceline="$root/build/bin/paceline"

say() { printf '==> [%d:%02d] %s\n' $((SECONDS / 60)) $((SECONDS % 60)) "$*"; }

has_apt() { command -v apt-get >/dev/null; }

# Whether all of the given Debian packages are installed.
is_installed() {
    local package
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || return 1
    done
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    else
        sudo "$@"
    fi
}

can_be_root() { ((EUID == 0)) || command -v sudo >/dev/null; }

update_package_lists() {
    if [[ -z ${lists_are_fresh:-} ]] && can_be_root; then
        say "Updating apt's package lists"
        as_root apt-get update -qq
        lists_are_fresh=yes
    fi
}

# Installs those of the given Debian packages that are missing, through sudo where needed.
install_packages() {
    local missing=() package
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ! can_be_root; then
        echo "These packages are missing, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
        return 1
    fi
    update_package_lists
    say "Installing with apt: ${missing[*]}"
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# One for each core, as far as the memory allows. A container's limits count.
compiler_jobs() {
    PYTHONPATH=$root/core/python python3 -B -c '
from paceline.environment.toolchain import max_parallel_compilers
print(max_parallel_compilers(bytes_each=1_500_000_000))'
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

# After use_python_tools. Exports PACELINE_TEST_TRAINERS, a folder with the libraries that fine-tuning needs, and
# those that the probe is tested on.
# They depend on PyTorch, and `pip install --target` ignores what the environment has. So pip first lists what is missing.
use_training_libraries() {
    local pins="$root/packaging/requirements-trainers.txt" torch missing
    torch=$("$python" -c 'from importlib.metadata import version; print("torch==" + version("torch"))')
    PACELINE_TEST_TRAINERS="$data/tools/trainers-$({ cat "$pins" && echo "$python $torch" && "$python" -VV; } |
        sha256sum | cut -c1-16)"
    export PACELINE_TEST_TRAINERS
    if [[ ! -d $PACELINE_TEST_TRAINERS ]]; then
        say "Installing with pip into $PACELINE_TEST_TRAINERS: $(xargs <"$pins")"
        missing=$(PYTHONPATH='' "$python" -m pip install -q --dry-run --report - -r "$pins" "$torch" | "$python" -c '
import json, sys
for package in json.load(sys.stdin)["install"]:
    print("{name}=={version}".format(**package["metadata"]))')
        rm -rf "$PACELINE_TEST_TRAINERS.part"
        mkdir -p "$PACELINE_TEST_TRAINERS.part"
        xargs -r "$python" -m pip install -q --no-deps --target "$PACELINE_TEST_TRAINERS.part" <<<"$missing"
        mv "$PACELINE_TEST_TRAINERS.part" "$PACELINE_TEST_TRAINERS"
    fi
}

# After use_training_libraries. Exports PACELINE_TEST_MODEL, the folder of the one real model that tests fine-tune.
# If the hub can't be reached, those tests are skipped.
use_real_model() {
    local name=HuggingFaceTB/SmolLM2-135M-Instruct commit=12fd25f77366fa6b3b4b768ec3050bf629380bac
    local folder="$data/tools/model-$commit"
    if [[ ! -d $folder ]]; then
        say "Downloading $name into $folder"
        if ! PYTHONPATH=$PACELINE_TEST_TRAINERS "$python" -c '
import sys, huggingface_hub
name, commit, folder = sys.argv[1:]
for file in "config.json", "generation_config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors":
    huggingface_hub.hf_hub_download(name, file, revision=commit, local_dir=folder)' "$name" "$commit" "$folder.part"; then
            say "The download has failed, so the tests on the real model will be skipped"
            return
        fi
        mv "$folder.part" "$folder"
    fi
    export PACELINE_TEST_MODEL=$folder
}

# run_tests [TEST]... -- [OPTION]...
# Runs those pytest tests, or all: most of them side by side, and then one by one those that are marked `alone`.
# With options, pytest runs just once. `marks` can narrow the choice, as in marks="not slow".
run_tests() {
    local pytest=(env "PYTHONPATH=$tools" "$python" -m pytest) shared=0 alone=0 none_selected=5
    local filter=${marks:+ and $marks}
    while [[ $1 != -- ]]; do
        pytest+=("$1")
        shift
    done
    shift
    if (($#)); then
        "${pytest[@]}" "$@"
        return
    fi
    # Many tests spend their time waiting for a timeout, so there are more workers than a small machine has cores.
    "${pytest[@]}" -m "not alone$filter" -n 4 --dist loadgroup || shared=$?
    "${pytest[@]}" -m "alone$filter" || alone=$?
    ((shared == 0 && (alone == 0 || alone == none_selected)))
}
