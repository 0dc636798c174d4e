"""A user's Python workload, as the engine calls it."""
