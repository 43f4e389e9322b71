"""Core Resolution's outcome bands: which highest die means what."""

import re
from dataclasses import dataclass

from rules.dice import FACES
from rules.errors import Refusal
from rules.text import checked_name, key, keyboard_forms

EXAMPLE = "1-3 Trouble*, 4-7 Success at a cost*, 8-10 Success"

# Only a comma before a number ends a band, so that "Yes, but" can be a name.
_SEPARATOR = re.compile(r"[,;|] ?(?=\d)")
_RANGE = re.compile(r"(\d+)(?: ?(?:-|to|\.\.) ?(\d+)|(\+))? ?[:=]?")


@dataclass(frozen=True)
class Band:
    """An action's outcome, and the range of the highest die that gives it."""

    low: int
    high: int
    name: str
    costly: bool
    """Whether the price applies: the star."""

    @property
    def span(self) -> str:
        """Its faces, such as `6-8`."""
        return str(self.low) if self.low == self.high else f"{self.low}-{self.high}"

    def __str__(self) -> str:
        return f"{self.span} {self.name}{'*' * self.costly}"


def parse_bands(text: str) -> tuple[Band, ...]:
    """Read 2 to 5 named ranges that cover the faces 1 to 10, and order them worst first."""
    parts = _SEPARATOR.split(text.strip(" ,;"))
    bands = sorted((_parse_band(part.strip()) for part in parts), key=lambda band: band.low)
    if not 2 <= len(bands) <= 5:
        raise Refusal(f"There must be 2 to 5 bands, and this has {len(bands)}.", EXAMPLE)
    for face in FACES:
        holders = [band for band in bands if band.low <= face <= band.high]
        if len(holders) > 1:
            raise Refusal(f"“{holders[0]}” and “{holders[1]}” overlap at {face}.", EXAMPLE)
    gap = [face for face in FACES if not any(band.low <= face <= band.high for band in bands)]
    if gap:
        raise Refusal(f"There is a gap: no band covers {', '.join(map(str, gap))}.", EXAMPLE)
    if len({key(band.name) for band in bands}) < len(bands):
        raise Refusal("Each band needs a name of its own.", EXAMPLE)
    return tuple(bands)


def _parse_band(text: str) -> Band:
    span = _RANGE.match(keyboard_forms(text))
    name = text[span.end() :].strip("* ") if span else ""
    if not span or not any(character.isalpha() for character in name):
        raise Refusal(f"“{text}” is no band: write the faces, then a name.", EXAMPLE)
    low = int(span[1])
    high = max(FACES) if span[3] else int(span[2] or low)
    if not min(FACES) <= low <= high <= max(FACES):
        raise Refusal(f"In “{text}”, the faces must run upwards, within 1 to 10.", EXAMPLE)
    if re.search(r"\d ?- ?\d", keyboard_forms(name)):
        raise Refusal(f"“{text}” holds two ranges: put a comma between bands.", EXAMPLE)
    return Band(low, high, checked_name(name), costly="*" in text)
