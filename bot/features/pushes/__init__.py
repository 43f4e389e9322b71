"""Spending Willpower on a roll that has been seen."""
