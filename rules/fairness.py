"""Whether the faces that were rolled look like a fair die's."""

from collections.abc import Mapping
from math import erfc, exp, pi, sqrt

from rules.dice import FACES

FEWEST_DICE = 50  # five of each face: with fewer, the test below is unreliable


def chance_of_spread(counts: Mapping[int, int]) -> float | None:
    """How often a fair die gives counts at least this uneven, or None if they are too few.

    This is Pearson's chi-squared test. With nine degrees of freedom its tail has a closed form.
    """
    total = sum(counts.values())
    if total < FEWEST_DICE:
        return None
    expected = total / len(FACES)
    x = sum((counts.get(face, 0) - expected) ** 2 / expected for face in FACES)
    series = 1 + x / 3 + x**2 / 15 + x**3 / 105
    return erfc(sqrt(x / 2)) + sqrt(2 * x / pi) * exp(-x / 2) * series
