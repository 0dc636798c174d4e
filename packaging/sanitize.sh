#!/usr/bin/env bash
# Builds with a sanitizer and runs the tests. Fails if a test does, or if any process wrote a report.
#   sanitize.sh asan|tsan|engine [--quick | PYTEST OPTIONS]
# See docs/testing.md. It needs what test.sh installs.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
kind=${1:-}
if [[ ! $kind =~ ^(asan|tsan|engine)$ ]]; then
    echo "Usage: $0 asan|tsan|engine [--quick | PYTEST OPTIONS]" >&2
    exit 2
fi
shift
if [[ ! -x $paceline ]]; then
    echo "There is no $paceline. Run packaging/test.sh first." >&2
    exit 2
fi
use_python_tools
cd "$root"
parts=$root/packaging/sanitize
folder=$root/build-$kind
reports=$folder/reports
rm -rf "$reports"
mkdir -p "$reports"

# Supervisors and ranks are detached, and some are meant to fail, so reports go to files.
common="log_path='$reports/report':log_exe_name=1"
export ASAN_OPTIONS="$common:detect_stack_use_after_return=1:handle_abort=1"
export UBSAN_OPTIONS="$common:print_stacktrace=1"
# Qt's locks can't be seen, so what it does under them through malloc and memcpy is left out.
export TSAN_OPTIONS="$common:second_deadlock_stack=1:ignore_noninstrumented_modules=1"

if [[ $kind == engine ]]; then
    # Python and PyTorch free little at their exit. UBSan's shared library ignores log_path, so it aborts, which ASan logs.
    ASAN_OPTIONS="$common:handle_abort=1:detect_leaks=0"
    UBSAN_OPTIONS=print_stacktrace=1:abort_on_error=1
    runtime=$("$python" -c 'import torch; print(open("/proc/self/maps").read())' | grep -o '/.*/libstdc++.*' | uniq)
    # The ranks' interpreter carries its settings itself, as a host reached over SSH gets none of this environment.
    # ASan must be loaded first, and must find the C++ runtime at once.
    export PACELINE_PYTHON=$folder/python
    printf '#!/usr/bin/env bash\nASAN_OPTIONS=%q UBSAN_OPTIONS=%q CXX=%q LD_PRELOAD=%q exec %q "$@"\n' \
        "$ASAN_OPTIONS" "$UBSAN_OPTIONS" "$parts/compiler.sh" "$(g++ -print-file-name=libasan.so):$runtime" "$python" \
        >"$PACELINE_PYTHON"
    chmod +x "$PACELINE_PYTHON"
    export PACELINE_TEST_ENGINES=$folder/paceline/engines
    XDG_DATA_HOME=$folder "$paceline" runtime install
else
    [[ -f $folder/build.ninja ]] || cmake --preset "$kind" --log-level=WARNING
    cmake --build --preset "$kind" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(compiler_jobs)}"
    "$paceline" runtime install
    export PACELINE_PYTHON=$python PACELINE_TEST_ENGINES=$data/engines PACELINE_TEST_PROGRAM=$folder/bin/paceline
fi

status=0
if [[ $kind != engine && ${1:---quick} == --quick ]]; then
    ctest --preset "$kind" || status=1
fi
selection=()
if [[ ${1:-} == --quick ]]; then
    mapfile -t selection <"$parts/quick-$kind.txt"
    shift
elif [[ $kind == engine && $# == 0 ]]; then
    selection=(tests/engine)
fi
run_tests "${selection[@]}" -- "$@" || status=1

mapfile -t found < <(find "$reports" -type f)
if ((${#found[@]})); then
    head -n 60 "${found[@]:0:3}"
    say "${#found[@]} processes wrote reports, into $reports"
    exit 1
fi
say "No process wrote a report"
exit $status
