"""Talents, and what a high match makes available to them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from rules import limits
from rules.errors import Refusal
from rules.resolution import Match, Quality, Row
from rules.text import checked_name, checked_note, within

STOCK_EFFECTS = (
    "leverage",
    "protection",
    "declaration",
    "insight",
    "position",
    "reach",
    "reduced fallout",
)


class Preference(StrEnum):
    """Which high match a Talent takes, when a roll has several."""

    SIZE = "size"
    QUALITY = "quality"


@dataclass(frozen=True)
class Talent:
    """What a character can do with a high match."""

    name: str
    tier: Row
    """The highest row that it can use."""
    effect: str
    text: str | None = None
    """What it does in the Pair row, and in any row that has no text of its own."""
    prefers: Preference = Preference.SIZE
    triple: str | None = None
    four: str | None = None

    def text_for(self, row: Row) -> str | None:
        """What it does in one row."""
        return {Row.TRIPLE: self.triple, Row.FOUR: self.four}.get(row) or self.text


@dataclass(frozen=True)
class Opening:
    """A Talent that a roll makes available. Whether it is relevant is for the table to judge."""

    talent: Talent
    match: Match

    @property
    def row(self) -> Row:
        """The match's row, or the Talent's tier if that is lower."""
        return min(self.match.row, self.talent.tier)

    @property
    def quality(self) -> Quality:
        """The quality of the match that it takes."""
        return self.match.quality

    @property
    def text(self) -> str | None:
        """What the Talent does with this match."""
        return self.talent.text_for(self.row)


def checked_talent(talent: Talent) -> Talent:
    """A Talent as it was typed, tidied. It is refused if a part is missing or too long."""
    effect = within(talent.effect, limits.NAME, "An effect")
    if not effect:
        raise Refusal("Name the Talent's effect, in a stock word or your own.", "leverage")
    text, triple, four = (
        checked_note(each, "A Talent's text") for each in (talent.text, talent.triple, talent.four)
    )
    name = checked_name(talent.name)
    return replace(talent, name=name, effect=effect, text=text, triple=triple, four=four)


def openings(talents: Iterable[Talent], high_matches: Sequence[Match]) -> list[Opening]:
    """Pair each Talent with the strongest match, or the best quality if it prefers that."""
    if not high_matches:
        return []
    best = {
        Preference.SIZE: max(high_matches),
        Preference.QUALITY: max(high_matches, key=lambda match: (match.quality, match)),
    }
    return [Opening(talent, best[talent.prefers]) for talent in talents]
