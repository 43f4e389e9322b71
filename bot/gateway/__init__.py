"""Everything between a handler and Discord: who asked, the deadline, fallbacks and errors."""
