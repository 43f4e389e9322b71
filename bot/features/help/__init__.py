"""First steps, and the rules."""
