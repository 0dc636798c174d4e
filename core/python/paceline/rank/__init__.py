"""The Python side of a rank that the engine trains: its entry point, its process groups, and the user's workload."""
