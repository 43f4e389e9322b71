"""Talents, and what a high match makes available to them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from rules.resolution import Match, Quality, Row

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
    SIZE = "size"
    QUALITY = "quality"


@dataclass(frozen=True)
class Talent:
    name: str
    tier: Row
    """The highest row that it can use."""
    effect: str
    text: str | None = None
    prefers: Preference = Preference.SIZE


@dataclass(frozen=True)
class Opening:
    """A Talent that a roll makes available. Whether it is relevant is for the table to judge."""

    talent: Talent
    match: Match

    @property
    def row(self) -> Row:
        return min(self.match.row, self.talent.tier)

    @property
    def quality(self) -> Quality:
        return self.match.quality


def openings(talents: Iterable[Talent], high_matches: Sequence[Match]) -> list[Opening]:
    """Pair each Talent with the strongest match, or the best quality if it prefers that."""
    if not high_matches:
        return []
    best = {
        Preference.SIZE: max(high_matches),
        Preference.QUALITY: max(high_matches, key=lambda match: (match.quality, match)),
    }
    return [Opening(talent, best[talent.prefers]) for talent in talents]
