"""Training loops, and what the probe should make of them."""
