"""What the dice have done."""
