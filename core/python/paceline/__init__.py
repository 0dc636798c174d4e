"""What has to run before or outside the engine: the host agent, the engine's build and a rank's entry point."""
