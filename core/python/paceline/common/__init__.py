"""Code that the agent, the ranks and the probe share. Importing it needs only the standard library."""
