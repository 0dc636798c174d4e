#!/usr/bin/env bash
# Sets up, then opens the window on the demo. Without a display, trains the demo here and writes its report.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
"$root/packaging/setup.sh"

if [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then
    exec "$root/build/bin/paceline-gui" --demo
fi
say "There is no display, so the demo trains here"
exec "$paceline" demo
