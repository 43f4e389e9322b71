"""Games and characters as files."""
