"""The message that keeps showing where a game stands."""
