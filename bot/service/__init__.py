"""Tenfold as a process on a host: starting, stopping, logs, health and scheduled work."""
