"""Named counts on a game or a character: wounds, an alarm, experience."""
