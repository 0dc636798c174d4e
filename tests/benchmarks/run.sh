#!/usr/bin/env bash
# Paceline beside torchrun and DistributedDataParallel, and its other figures. See docs/benchmarks.md.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../packaging/common.sh"
"$root/packaging/setup.sh" >&2
if command -v apt-get >/dev/null; then
    install_packages openssh-server iproute2 xvfb >&2
fi
use_python_tools >&2
use_training_libraries >&2
use_real_model >&2
export PACELINE_PYTHON=$python PACELINE_TEST_ENGINES=$data/engines PYTHONPATH=$root/tests:$root/core/python:$tools
exec "$python" -m benchmarks "$@"
