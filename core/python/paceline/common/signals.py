"""The signals that a host's process manager sends to the engine's ranks.

A rank starts with both blocked, and checks for them when it is ready to act.
"""

import signal

RANK_STOP = signal.SIGUSR1  # Asks the rank to save a checkpoint and exit.
RANK_ORDER = signal.SIGUSR2  # Tells the rank that the host's order file has changed.
