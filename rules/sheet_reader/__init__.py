"""Reads the traits out of a pasted or saved character sheet, and says what it was unsure of.

>>> reading = read_sheet("Physical: Strength ●●○○○, Driving 2 (Vans)")
>>> dict(reading.traits), reading.sure
({'Strength': 2, 'Drive': 2}, False)

Text passes through these modules in turn:

- `card`, `json_sheet` and `tables` rewrite the layouts that they know as plain lines;
- `markup`, `glyphs` and `tokens` turn plain lines into words, ratings and breaks;
- `entries` and `phrases` pair each name with its ratings;
- `reader` and `names` decide what each entry is, and `findings` keeps the result.
"""

from rules.sheet_reader.reader import LONGEST_TEXT, read_sheet
from rules.sheet_reader.reading import Guess, Reading, Skipped

__all__ = ["LONGEST_TEXT", "Guess", "Reading", "Skipped", "read_sheet"]
