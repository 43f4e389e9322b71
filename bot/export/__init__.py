"""The export formats, which docs/data.md describes. They may grow, but not change."""
