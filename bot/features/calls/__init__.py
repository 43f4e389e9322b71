"""Calls for a roll, and proposals."""
