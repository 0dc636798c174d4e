#!/usr/bin/env bash
# Builds the engine for the PyTorch of a given interpreter, and runs the tests that depend on PyTorch's version.
# Nothing is installed into that environment. See docs/gpu.md.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

tests=(
    tests/engine
    tests/gpu
    # The probe hooks into PyTorch's internals, and regrouping relies on how its collectives fail.
    tests/e2e/test_probe_figures.py
    tests/e2e/test_scripts.py
    tests/e2e/test_recovery.py::test_five_ranks_lose_the_first_and_a_frozen_one_and_get_both_back
    tests/e2e/test_recovery.py::test_local_sgd_keeps_the_survivors_work_and_requeues_the_lost_samples
    tests/e2e/test_recovery.py::test_ranks_without_peers_and_supervisor_save_and_end
    tests/e2e/test_recovery.py::test_a_model_parallel_replica_is_lost_and_restarted_whole_and_losing_the_last_relaunches
)

if [[ -z ${1-} || $1 == -* ]]; then
    echo "Usage: $0 PYTHON [OPTION]..." >&2
    echo "PYTHON is an interpreter with PyTorch, or its environment's folder. The options are pytest's, such as -k." >&2
    exit 2
fi

[[ -x $paceline ]] || PACELINE_PYTHON=$1 "$root/packaging/setup.sh"
# This refuses an interpreter that is missing, or whose PyTorch is missing or too old.
PACELINE_PYTHON=$("$paceline" runtime path --python "$1") || exit 2
shift
export PACELINE_PYTHON PACELINE_TEST_ENGINES=$data/engines
use_python_tools

cd "$root"
cmake --build --preset default --parallel "$(compiler_jobs)" --target paceline
"$paceline" runtime install
tested=$("$python" -c 'import platform, torch; print(f"PyTorch {torch.__version__}, Python {platform.python_version()}")')
say "Testing with $tested"
if run_tests "${tests[@]}" -- "$@"; then
    say "Passed with $tested: $python"
else
    say "FAILED with $tested: $python"
    exit 1
fi
