"""Checks and times the engine on a GPU. It needs only a compiler, PyTorch and NumPy, and not the application."""
