#!/usr/bin/env bash
# Runs every linter. It needs the build that test.sh leaves.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
install_packages git clang-22 clang-format-19 clang-tidy-22 shellcheck eslint node-typescript
use_python_tools
cd "$root"
files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

say "clang-format"
files '*.cpp' '*.h' | xargs -0 clang-format-19 --dry-run --Werror
say "shellcheck"
files '*.sh' .ci/run | xargs -0 shellcheck --external-sources
say "ruff"
"$tools/bin/ruff" check .
"$tools/bin/ruff" format --check .
say "mypy"
PYTHONPATH=$tools "$python" -m mypy
say "eslint and tsc"
NODE_PATH=/usr/share/nodejs /usr/bin/eslint --format unix resources/report
/usr/bin/tsc --project resources/report/jsconfig.json
say "clang-tidy, and each source by itself"
# Side by side, the short compilations fill the cores that clang-tidy's few long units leave idle.
printf '%s\n' tidy.py compile_alone.py | xargs -P 2 -I {} "$python" packaging/{} "$@"
