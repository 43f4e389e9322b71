"""What a poor result costs."""
