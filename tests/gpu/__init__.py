"""The engine on a GPU, with nothing but a compiler, PyTorch and NumPy."""
