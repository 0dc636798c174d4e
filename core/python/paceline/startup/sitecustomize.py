"""Every Python process of a rank runs this as it starts: the rank itself, its loader workers and its subprocesses."""

import os
import sys

# A script may start an interpreter that is too old for Paceline.
if sys.hexversion >= 0x03080000 and "PACELINE_PROJECT" in os.environ:
    from paceline.project import start

    start.set_up(os.environ["PACELINE_PROJECT"])
    start.run_next_sitecustomize(os.path.dirname(__file__))
