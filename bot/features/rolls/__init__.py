"""Rolling in either system."""
