"""Collects the hand-written training loops of all topics."""

from support.probing import (  # noqa: F401 (they register their loops)
    batch_loops,
    cycle_loops,
    ddp_loops,
    loss_loops,
    multi_batch_loops,
    optimizer_loops,
)
from support.probing.building_blocks import REGISTERED_LOOPS

LOOPS = REGISTERED_LOOPS
