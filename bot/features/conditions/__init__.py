"""Lasting effects on a character."""
