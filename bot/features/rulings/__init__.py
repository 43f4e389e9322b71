"""A Storyteller's corrections and complications."""
