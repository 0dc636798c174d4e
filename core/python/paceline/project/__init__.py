"""Makes a rank's processes see the run's copy of the project, and see it alike on every host."""
