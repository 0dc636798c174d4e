#!/usr/bin/env bash
# Shows that the Debian package, and a fresh clone, each train the demo and write its report. Each gets a minimal
# system of its own in a scratch folder, from which this checkout is out of reach. install_trial.sh runs inside it.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

usage() {
    cat >&2 <<USAGE
Usage, as root: $0 [--only package|clone] [--release NAME] [--python PATH] [--engines FOLDER] [--cache FOLDER] [--reports FOLDER]
  --release  tries the clone on that release of Debian, such as trixie
  --python   lends the environment of this interpreter, read-only, in place of downloading PyTorch
  --engines  starts from copies of these built engines
  --cache    keeps the minimal system and the compiler's results there, for the next time
  --reports  copies the reports there
USAGE
    exit 2
}

trials=(package clone) release="" python="" engines="" cache="" reports=""
while (($#)); do
    (($# >= 2)) || usage
    case $1 in
        --only) [[ $2 == package || $2 == clone ]] || usage; trials=("$2") ;;
        --release) release=$2 ;;
        --python) python=$("$2" -c 'import sys; print(sys.executable)') ;;
        --engines) engines=$(realpath -e -- "$2") ;;
        --cache) cache=$(realpath -m -- "$2") ;;
        --reports) reports=$(realpath -m -- "$2") ;;
        *) usage ;;
    esac
    shift 2
done
((EUID == 0)) || usage
# The package is for the release that it was built on.
[[ -z $release ]] || trials=(clone)
lent=()
if [[ -n $python ]]; then
    mapfile -t lent < <("$python" -c 'import sys; print(*{sys.prefix, sys.base_prefix} - {"/usr"}, sep="\n")')
    if [[ -z ${lent[0]} ]]; then
        echo "$python is the system's own. Give one in a virtual or conda environment." >&2
        exit 2
    fi
fi

install_packages debootstrap git
umask 022
scratch=$(mktemp -d /var/tmp/paceline-check.XXXXXX)
trap 'rm -rf --one-file-system "$scratch"' EXIT
cache=${cache:-$scratch/cache}
mkdir -p "$cache/ccache"

# Its mounts and its processes end with it.
apart() { unshare --mount --pid --fork --kill-child "$@"; }

# Mounts what the system in $1 needs, then runs trial $2 there. The rest are the interpreter and its folders.
enter() {
    local system=$1 trial=$2 folder
    mount -t proc proc "$system/proc"
    mount -t sysfs -o ro sysfs "$system/sys"
    mount --rbind /dev "$system/dev"
    mount -t tmpfs tmpfs "$system/dev/shm"
    mount --bind "$cache/ccache" "$system/srv/ccache"
    for folder in "${@:4}"; do
        mkdir -p "$system/srv/lent$folder"
        mount --bind -o ro "$folder" "$system/srv/lent$folder"
    done
    exec chroot "$system" env -i PATH=/usr/sbin:/usr/bin LC_ALL=C.UTF-8 bash /srv/install_trial.sh "$trial" "${@:3}"
}

# shellcheck source=/dev/null
release=${release:-$(source /etc/os-release && echo "$VERSION_CODENAME")}
if [[ ! -d $cache/$release ]]; then
    say "Making a minimal $release"
    rm -rf --one-file-system "$cache/part"
    apart debootstrap --variant=minbase "$release" "$cache/part" >"$scratch/log" || { tail "$scratch/log"; exit 1; }
    mv "$cache/part" "$cache/$release"
fi

for trial in "${trials[@]}"; do
    began=$SECONDS system=$scratch/$trial
    cp -a "$cache/$release" "$system"
    mkdir -p "$system"/srv/{ccache,engines,reports}
    cp "$root/packaging/install_trial.sh" "$system/srv"
    # It reaches the network as this machine does.
    for file in /etc/{hosts,resolv.conf,pip.conf,apt/apt.conf.d/*proxy*} /usr/local/share/ca-certificates; do
        [[ ! -e $file ]] || cp -rL --parents "$file" "$system"
    done
    [[ -z $engines ]] || (cd "$engines" && find . -maxdepth 2 -name _engine.so -exec cp --parents -t "$system/srv/engines" {} +)
    if [[ $trial == package ]]; then
        "$root/packaging/deb.sh"
        cp "$root/build/paceline_$("$paceline" --version)_$(dpkg --print-architecture).deb" "$system/srv/paceline.deb"
    else
        [[ -z $(git -C "$root" status --porcelain) ]] || say "The clone is of HEAD, without what is not committed"
        git clone -q --bare --no-local --single-branch "$root" "$system/srv/the origin.git"
    fi
    cache=$cache apart bash -euc "$(declare -f enter); enter \"\$@\"" enter "$system" "$trial" "$python" "${lent[@]}"
    if [[ -n $reports ]]; then
        mkdir -p "$reports"
        cp -rT "$system/srv/reports" "$reports/$trial"
    fi
    rm -rf --one-file-system "$system"
    say "The $trial passed, in $((SECONDS - began)) s"
done
