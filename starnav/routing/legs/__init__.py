"""Which legs exist, what they cross, and what they cost."""
