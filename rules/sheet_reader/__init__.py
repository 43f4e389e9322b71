"""Reads the traits out of a pasted or saved character sheet, and says what it was unsure of.

>>> reading = read_sheet("Physical: Strength ●●○○○, Driving 2 (Vans), Allies 1")
>>> dict(reading.traits), reading.unknown[0].name, reading.sure
({'Strength': 2, 'Drive': 2, 'Allies': 1}, 'Allies', False)

It does not try to tell a Skill from a Merit or a sword. A name that it does not know is set apart,
and the player keeps or drops all such names at once. Text passes through these modules in turn:

- `card`, `json_sheet` and `tables` rewrite the layouts that they know as plain lines;
- `markup`, `glyphs` and `tokens` turn plain lines into words, ratings and breaks;
- `entries` pairs each name with its ratings;
- `meanings` and `names` decide what each entry is, and `reader` what the sheet can take.
"""

from rules.sheet_reader.reader import LONGEST_TEXT, read_sheet
from rules.sheet_reader.reading import Guess, Reading, Skipped, Unknown

__all__ = ["LONGEST_TEXT", "Guess", "Reading", "Skipped", "Unknown", "read_sheet"]
