"""Makes all of a rank's processes use the run's copy of the user's project, and see it alike on every host.

`imports` redirects the project's imports to the copy, and `listing` fixes the order in which folders are listed.
paceline/startup/sitecustomize.py installs both through `start`, as each Python process begins.
"""
