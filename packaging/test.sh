#!/usr/bin/env bash
# Sets up, and then runs tests.
#   test.sh                    The C++ tests and the quick Python tests.
#   test.sh --all              The slow Python suites too.
#   test.sh PYTEST OPTIONS     Only the Python tests that the options choose.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
"$root/packaging/setup.sh"
if has_apt; then
    install_packages openssh-server xvfb xauth iproute2 tcsh fish zsh \
        man-db desktop-file-utils appstream dpkg-dev file x11-utils chromium poppler-utils cmark-gfm
fi
use_python_tools
if (($# == 0)); then
    only_quick=yes
else
    use_training_libraries
fi

cd "$root"
cmake --build --preset default --parallel "$(compiler_jobs)"
# Tests have home folders of their own. These two tell them where PyTorch and its built engine are.
export PACELINE_PYTHON=$python PACELINE_TEST_ENGINES=$data/engines
if [[ $* == "" || $* == --all ]]; then
    say "The C++ tests"
    ctest --preset default --parallel 2
    say "The Python tests"
    run_tests --
else
    run_tests -- "$@"
fi
say "The tests have passed"
