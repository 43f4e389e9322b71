"""Who is in a game, and which character is active."""
