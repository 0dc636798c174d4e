"""Helpers, workloads and reference implementations that the Python tests and the benchmarks share."""
