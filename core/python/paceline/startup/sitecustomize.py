"""Points every Python process of a rank at the run's copy of the user's project.

The agent puts this folder on PYTHONPATH, and Python imports a module of this name as it starts. So the code here runs
in the rank itself, in its loader processes and in any subprocess of the user's.
"""

import os
import sys

# A script may start an interpreter that is older than Python 3.8, which Paceline needs.
if sys.hexversion >= 0x03080000 and "PACELINE_PROJECT" in os.environ:
    from paceline.project import start

    start.set_up(os.environ["PACELINE_PROJECT"])
    start.run_next_sitecustomize(os.path.dirname(__file__))
