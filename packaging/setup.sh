#!/usr/bin/env bash
# Installs what is missing, and builds build/bin/paceline and build/bin/paceline-gui. Safe to run again.
# With --build-only it makes no PyTorch environment.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

if [[ $* != "" && $* != --build-only ]]; then
    echo "Usage: $0 [--build-only]" >&2
    exit 2
fi

packages=(
    g++ cmake ninja-build ccache
    qt6-base-dev qt6-svg-dev qt6-tools-dev qt6-l10n-tools qt6-qpa-plugins libgl-dev libqcustomplot-dev
    libssh-dev libyaml-cpp-dev libcli11-dev zlib1g-dev openssh-client
    python3 python3-venv python3-dev ca-certificates
    qt6-translations-l10n fonts-inter fonts-dejavu-core fonts-wqy-microhei dataset-fashion-mnist
)

list_missing_elsewhere() {
    local missing=() tool
    for tool in g++ cmake ninja python3 ssh; do
        command -v "$tool" >/dev/null || missing+=("$tool")
    done
    for tool in Qt6Widgets Qt6Svg Qt6Test libssh yaml-cpp CLI11 zlib; do
        pkg-config --exists "$tool" 2>/dev/null || missing+=("$tool")
    done
    [[ -e /usr/include/qcustomplot.h || -e /usr/local/include/qcustomplot.h ]] || missing+=("QCustomPlot for Qt 6")
    [[ -d /usr/share/datasets/fashion-mnist ]] || missing+=("Fashion-MNIST in /usr/share/datasets/fashion-mnist (for the demo)")
    if ((${#missing[@]})); then
        say "There is no apt here. These were not found; install them with your package manager if the build fails:"
        printf '    %s\n' "${missing[@]}"
    fi
}

if command -v apt-get >/dev/null; then
    install_packages "${packages[@]}"
else
    list_missing_elsewhere
fi

say "Building in $root/build"
cd "$root"
[[ -f build/build.ninja ]] || cmake --preset default --log-level=WARNING
cmake --build --preset default --parallel "$(nproc)" --target paceline paceline-gui installed_files
(($# == 0)) || exit 0

say "Checking the PyTorch environment, ${PACELINE_PYTHON:-$data/env}, and its engine"
"$paceline" runtime install
