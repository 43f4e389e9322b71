"""Cards as text, for those who have link previews off or use a screen reader."""
