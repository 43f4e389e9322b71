"""What is still open, and closing it."""
