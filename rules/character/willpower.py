"""Willpower, when its maximum changes."""

from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Willpower:
    """A character's Willpower, which remembers what was spent even while that cannot show."""

    current: int = 0
    maximum: int = 0
    shortfall: int = 0
    """Spent points that a lowered maximum had no room for. A raised maximum pays these first."""

    def with_maximum(self, maximum: int) -> Self:
        """What was spent stays spent, so lowering a rating and putting it back gains nothing."""
        change = maximum - self.maximum
        repaid = min(max(change, 0), self.shortfall)
        due = self.current + change - repaid
        return type(self)(max(due, 0), maximum, self.shortfall - repaid + max(-due, 0))

    def refunded(self, points: int) -> Self:
        """Points come back up to the maximum. Any more come off the shortfall."""
        gained = min(points, self.maximum - self.current)
        shortfall = max(self.shortfall - (points - gained), 0)
        return type(self)(self.current + gained, self.maximum, shortfall)
