"""Traits and saved pools."""
