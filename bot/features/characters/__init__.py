"""Characters as a whole."""
