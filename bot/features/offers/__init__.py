"""Giving a character to another player."""
