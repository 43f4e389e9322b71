"""The Storyteller's points."""
