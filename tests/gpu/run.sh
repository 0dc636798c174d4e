#!/usr/bin/env bash
# Checks the engine on this machine's GPUs, and prints its throughput. See docs/gpu.md.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export PYTHONPATH=$root/tests:$root/core/python${PYTHONPATH:+:$PYTHONPATH}
exec "${PACELINE_PYTHON:-python3}" -u -m gpu "$@"
