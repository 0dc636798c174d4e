"""A fake GPU, on which the tests run Paceline's device code. fake_gpu.py is its entry point."""
