#!/usr/bin/env bash
# Sets up, and then runs tests.
#   test.sh                    The C++ tests and the quick Python tests.
#   test.sh --all              The slow Python suites too. The others are left out if they have just passed.
#   test.sh PYTEST OPTIONS     Only the Python tests that the options choose.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
"$root/packaging/setup.sh"
if has_apt; then
    install_packages openssh-server xvfb xauth iproute2 nftables tcsh fish zsh \
        man-db desktop-file-utils appstream dpkg-dev file x11-utils chromium poppler-utils cmark-gfm
fi
use_python_tools
use_training_libraries
if (($# > 0)); then
    use_real_model
fi

cd "$root"
cmake --build --preset default --parallel "$(compiler_jobs)"
# Tests have home folders of their own. These two tell them where PyTorch and its built engine are.
export PACELINE_PYTHON=$python PACELINE_TEST_ENGINES=$data/engines
# Each launch starts python3. Under pyenv that is a slow script, so the real interpreter's folder goes first.
PATH=$(python3 -c 'import os, sys; print(os.path.dirname(sys.executable))'):$PATH

# The hashes of the checkout's files as they were when the quick tests last passed.
passed_hashes=build/quick-tests-passed

file_hashes() {
    git ls-files -z --cached --others --exclude-standard | xargs -0 sha256sum
}

run_quick_tests() {
    local hashes
    # Without git there are no hashes, and so --all runs these tests again.
    hashes=$(file_hashes 2>/dev/null) || hashes=""
    rm -f "$passed_hashes"
    say "The C++ tests"
    ctest --preset default --parallel 3
    say "The quick Python tests"
    marks="not slow" run_tests --
    echo "$hashes" >"$passed_hashes"
}

case $* in
"")
    run_quick_tests
    ;;
--all)
    if file_hashes 2>/dev/null | cmp -s - "$passed_hashes"; then
        say "The quick tests have passed already, and no file has changed since"
    else
        run_quick_tests
    fi
    say "The slow Python tests"
    marks=slow run_tests --
    ;;
*)
    run_tests -- "$@"
    ;;
esac
say "The tests have passed"
