"""The benchmark: `make bench`. docs/speed.md has the method and the current figures."""
