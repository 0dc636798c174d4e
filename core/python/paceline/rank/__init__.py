"""A rank of the engine: its entry point, its process groups, and the user's Python workload."""
