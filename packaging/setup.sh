#!/usr/bin/env bash
# Installs what is missing, and builds build/bin/paceline and build/bin/paceline-gui. Safe to run again.
# With --build-only it makes no PyTorch environment.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
# shellcheck source=packaging/requirements.sh
source "$root/packaging/requirements.sh"

if [[ $* != "" && $* != --build-only ]]; then
    echo "Usage: $0 [--build-only]" >&2
    exit 2
fi

say "Step 1 of 3: the system's packages"
provide_requirements

cd "$root"
if (($# == 0)); then
    say "Step 2 of 3: building in $root/build. Meanwhile PyTorch is set up in ${PACELINE_PYTHON:-$data/env}"
    say "The first time, this takes about four minutes on two cores"
    # It works for as long as this pipe is open, so it ends with this script.
    exec {lifeline}> >(PYTHONPATH=core/python${PYTHONPATH:+:$PYTHONPATH} python3 -B -m paceline.agent.local_setup "$root")
    setting_up=$!
else
    say "Step 2 of 3: building in $root/build"
fi
# A build folder keeps its settings, so one from before a change of the presets is configured again.
[[ build/build.ninja -nt CMakePresets.json ]] || cmake --preset default --log-level=WARNING
cmake --build --preset default --parallel "$(compiler_jobs)" --target paceline paceline-gui installed_files
(($# == 0)) || exit 0

say "Step 3 of 3: PyTorch and its engine"
# If that has failed, the command below tries again. It can also fetch a compiler for the engine.
wait "$setting_up" || true
exec {lifeline}>&-
"$paceline" runtime install
say "Paceline is ready"
