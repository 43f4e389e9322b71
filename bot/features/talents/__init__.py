"""Talents, on a sheet and in use."""
