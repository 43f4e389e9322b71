"""The exact chance to win a contest."""

from fractions import Fraction

from rules.contest import difficulty_against
from rules.core_roll import CoreRoll, Outcome
from rules.house.settings import DEFAULT_RULES, HouseRules
from rules.odds import chance_of_at_least, success_odds
from rules.stakes import STANDARD


def answer_wins(dice: int, first: CoreRoll, rules: HouseRules = DEFAULT_RULES) -> Fraction:
    """The chance that an answer with this many dice wins against a roll that has been made."""
    if first.outcome is Outcome.FAILURE:
        return Fraction(1)
    return chance_of_at_least(difficulty_against(first, rules), dice)


def first_wins(
    first: int, answer: int, difficulty: int = STANDARD, rules: HouseRules = DEFAULT_RULES
) -> Fraction:
    """The chance that the first of two pools wins, before either is rolled.

    >>> first_wins(1, 1)
    Fraction(29, 100)
    """
    return Fraction(1) - sum(
        chance * answer_wins(answer, CoreRoll((6,) * successes or (2,), difficulty), rules)
        for successes, chance in success_odds(first).items()
    )
