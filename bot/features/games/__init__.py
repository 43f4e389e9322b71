"""Games, their places and their house rules."""
