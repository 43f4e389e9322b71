"""Opposing a roll, soaking what it won by, and marking what gets through."""
