"""Runs a script that was written for torchrun, and watches it without changing it."""
