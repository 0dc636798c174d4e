"""The host agent. It uses the standard library only, and starts under Python 3.8 or newer on a bare host."""
