"""Scenes and their recaps."""
