#!/usr/bin/env bash
# check_install.sh runs this as root of a minimal system: install_trial.sh package|clone PYTHON [LENT FOLDER]...
set -euo pipefail
if [[ $0 != /srv/install_trial.sh ]]; then
    echo "This changes the system that it runs in. Use check_install.sh." >&2
    exit 2
fi
trial=$1 python=$2 lent=("${@:3}")
home="/home/an ordinary user"
variables=(HOME="$home" PATH=/usr/bin LC_ALL=C.UTF-8)

say() { printf '==> %s: %s\n' "$trial" "$*"; }
fail() { say "FAILED: $*" >&2; exit 1; }
quietly() { "$@" >/tmp/log 2>&1 || { tail -n 30 /tmp/log >&2; fail "$*"; }; }
apt() { quietly env DEBIAN_FRONTEND=noninteractive apt-get -y --no-install-recommends -o Dpkg::Use-Pty=0 "$@"; }
as_user() { env -i -C "$home" "${variables[@]}" setpriv --reuid trial --regid trial --init-groups "$@" </dev/null; }

# STATUS TEXT COMMAND...: the command must end so, and say that.
expect() {
    local status=0
    as_user "${@:3}" >/tmp/log 2>&1 || status=$?
    cat /tmp/log
    if ((status != $1)) || ! grep -qF -- "$2" /tmp/log; then
        fail "${*:3} ended with $status; expected were $1 and '$2'"
    fi
}

lend_pytorch() {
    local folder
    for folder in "${lent[@]}"; do
        mkdir -p "$folder"
        mount --bind "/srv/lent$folder" "$folder"
    done
    chmod a+x /root
    [[ -z $python ]] || variables+=(PACELINE_PYTHON="$python")
    as_user mkdir -p .local/share/paceline
    as_user cp -rT /srv/engines .local/share/paceline/engines
}

# PROGRAM RUN: the run has learnt, and has its report.
check_run() {
    as_user "$1" status "$2" --json | python3 -c '
import json, sys
status = json.load(sys.stdin)
accuracy = status["metrics"]["val_accuracy"]
print(status["state"], "at step", status["step"], "with an accuracy of", accuracy)
sys.exit(status["state"] != "finished" or accuracy < 0.85)' || fail "the demo has not learnt"
    grep -q fashion-cnn "$2/report.html" || fail "$2 has no report"
    cp "$2/report.html" /srv/reports
}

try_package() {
    local run="$home/my runs/the demo" recommended ending left
    recommended=$(dpkg-deb -f /srv/paceline.deb Recommends)
    say "Installing with its Depends alone"
    apt install /srv/paceline.deb
    as_user paceline schema | cmp - /usr/share/paceline/run-file.schema.json
    expect 2 dataset-fashion-mnist paceline demo
    expect 124 "sending signal TERM" timeout --verbose 5 paceline-gui -platform offscreen --demo
    for plugin in platforms/libqxcb.so platforms/libqoffscreen.so iconengines/libqsvgicon.so; do
        ldd /usr/lib/*/qt6/plugins/$plugin >/tmp/log || fail "$plugin is missing"
        ! grep "not found" /tmp/log || fail "$plugin lacks a library"
    done

    say "Adding its Recommends"
    apt satisfy "$recommended"
    expect 1 "paceline runtime install" paceline demo
    lend_pytorch
    as_user paceline runtime install
    as_user paceline demo --out "$run"
    check_run paceline "$run"

    say "Writing reports with its Depends alone"
    grep -oP '(^|, )\K[^ ,]+' <<<"$recommended" | quietly xargs apt-mark auto
    apt autoremove --purge -o APT::AutoRemove::RecommendsImportant=false -o APT::AutoRemove::SuggestsImportant=false
    [[ ! -e /usr/bin/g++ ]] || fail "the Recommends are still there"
    for ending in $(paceline report --help | grep -oE '\.(html|pdf|md)\b' | sort -u); do
        as_user paceline report "$run" -o "$home/my runs/a report$ending"
        cp "$home/my runs/a report$ending" /srv/reports
    done

    say "Removing"
    apt purge paceline
    left=$(find /etc /usr -iname '*paceline*' -print)
    [[ -z $left ]] || fail "these are left: $left"
}

try_clone() {
    local clone="$home/my code/the clone"
    apt install git sudo
    echo 'trial ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/trial
    chown -R trial: "/srv/the origin.git" /srv/ccache
    as_user git clone -q "file:///srv/the origin.git" "$clone"
    rm -rf "/srv/the origin.git"
    lend_pytorch
    variables+=(CCACHE_DIR=/srv/ccache)
    say "Running its run.sh"
    as_user "$clone/packaging/run.sh" 2>&1 | grep --line-buffered -vE '^(Selecting|Preparing to|Unpacking|Setting up|\(Reading)'
    check_run "$clone/build/bin/paceline" "$home"/.local/share/paceline/examples/runs/*
    [[ -z $(as_user git -C "$clone" status --porcelain) ]] || fail "run.sh has changed the clone"
}

useradd --create-home --home-dir "$home" trial
echo force-unsafe-io >/etc/dpkg/dpkg.cfg.d/scratch
printf '#!/bin/sh\nexit 101\n' | install /dev/stdin /usr/sbin/policy-rc.d # No service starts.
apt update
"try_$trial"
