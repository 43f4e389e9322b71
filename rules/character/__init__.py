"""What a character has: a sheet, traits, Talents, Willpower and Conditions."""
