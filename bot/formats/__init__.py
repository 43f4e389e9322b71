"""The file formats, which the manual describes. They may grow, but not change."""
