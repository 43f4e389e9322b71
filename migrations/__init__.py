"""Alembic's scripts, applied at start. Never edit one that has been released; add one."""
