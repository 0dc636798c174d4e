"""What the agent, the ranks and the probe share. It uses the standard library only."""
