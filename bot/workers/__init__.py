"""Heavy work, in processes of its own: charts, long sums, and reading and writing files."""
