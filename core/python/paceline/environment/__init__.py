"""Programs that the agent runs with the interpreter of a host's PyTorch environment, to describe and prepare it."""
