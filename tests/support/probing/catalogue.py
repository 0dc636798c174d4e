"""Collects the hand-written training loops of all topics."""

from support.probing import batch_loops, ddp_loops, loss_loops, optimizer_loops  # noqa: F401 (they register their loops)
from support.probing.building_blocks import REGISTERED_LOOPS

LOOPS = REGISTERED_LOOPS
