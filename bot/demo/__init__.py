"""The real bot in a simulated Discord, for trying it with no token."""
