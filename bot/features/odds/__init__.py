"""What the dice might do."""
