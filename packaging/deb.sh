#!/usr/bin/env bash
# Builds, then makes build/paceline_VERSION_ARCHITECTURE.deb for this release of Debian.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
if ! command -v apt-get >/dev/null; then
    echo "A Debian package is made on Debian or its kin. Here, use cmake --install: see docs/install.md." >&2
    exit 1
fi
install_packages dpkg-dev file
"$root/packaging/setup.sh" --build-only
cpack --config "$root/build/CPackConfig.cmake"
