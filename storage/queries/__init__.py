"""A module for each stored thing."""
