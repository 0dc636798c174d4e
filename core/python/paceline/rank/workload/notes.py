"""What Paceline's own code in a rank has to tell the user, until the adapter passes it on to the engine."""

from __future__ import annotations

from paceline.common.failure import Failure

# One with the code `data_note` becomes a line of the run's log, and any other a warning that stays in view.
pending: list[Failure] = []
