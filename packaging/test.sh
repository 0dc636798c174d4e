#!/usr/bin/env bash
# Sets up, then runs all tests.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
"$root/packaging/setup.sh"
if has_apt; then
    install_packages openssh-server xvfb xauth iproute2 tcsh fish zsh \
        man-db desktop-file-utils appstream dpkg-dev file x11-utils chromium poppler-utils cmark-gfm
fi
use_python_tools
use_training_libraries

cd "$root"
cmake --build --preset default --parallel "$(compiler_jobs)"
# Tests have home folders of their own. These two tell them where PyTorch and its built engine are.
export PACELINE_PYTHON=$python PACELINE_TEST_ENGINES=$data/engines
ctest --preset default
run_tests -- "$@"
