#!/bin/sh
# The ranks' interpreter under `sanitize.sh engine`. ASan must be loaded first, and must find the C++ runtime at once.
LD_PRELOAD=$SANITIZED_PRELOAD exec "$SANITIZED_PYTHON" "$@"
