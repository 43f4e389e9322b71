"""The log, and open complications."""
