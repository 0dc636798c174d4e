"""`paceline selftest`: it starts real ranks on this host, and compares their results with plain PyTorch's."""
