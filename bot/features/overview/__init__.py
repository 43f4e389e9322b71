"""Where a game stands, and what waits on one user."""
