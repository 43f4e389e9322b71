"""Willpower outside a roll."""
