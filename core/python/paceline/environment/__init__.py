"""Programs that the agent runs in a host's PyTorch environment, to describe it and to prepare it."""
