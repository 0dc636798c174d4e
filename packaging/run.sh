#!/usr/bin/env bash
# Sets up, then opens the window on the demo. Without a display, trains the demo here and writes its report.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
"$root/packaging/setup.sh"

# A copy of the user's own, to edit and to keep runs beside.
demo="$data/examples/fashion-cnn.yaml"
if [[ ! -e $demo ]]; then
    # The demo names cores 0 and 1, which a container may not have.
    read -r first second < <(python3 -c 'import os; print(*(sorted(os.sched_getaffinity(0)) * 2)[:2])')
    mkdir -p "$data/examples"
    sed "s/\"cpu:1\"/\"cpu:$second\"/g; s/\[\"cpu:0\"/[\"cpu:$first\"/" "$root/resources/examples/fashion-cnn.yaml" >"$demo"
fi

if [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then
    exec "$root/build/bin/paceline-gui" "$demo"
fi
say "There is no display, so the demo trains here"
run="$data/examples/runs/fashion-cnn-$(date +%Y%m%d-%H%M%S)"
"$paceline" run "$demo" --out "$run"
"$paceline" report "$run" -o "$run/report.html"
