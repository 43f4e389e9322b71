"""Asking for a character or a rating at the moment that a roll needs it."""
