"""The chance to win, against a count of every possible throw."""

from fractions import Fraction
from itertools import product

import pytest

from rules import DEFAULT_RULES, CoreRoll
from rules.contest_odds import answer_wins, first_wins

WORTH = (0, 0, 0, 0, 0, 1, 1, 1, 1, 2)


def first_has_won(first, answer, difficulty, ties):
    return first >= difficulty and (first > answer or (first == answer and ties == "first"))


@pytest.mark.parametrize("ties", ["answer", "first"])
@pytest.mark.parametrize("difficulty", [1, 2, 3])
def test_two_pools(difficulty, ties):
    house = DEFAULT_RULES.changed("ties", ties)
    for first, answer in ((1, 1), (1, 3), (2, 2), (3, 1)):
        throws = list(product(WORTH, repeat=first + answer))
        won = sum(first_has_won(sum(t[:first]), sum(t[first:]), difficulty, ties) for t in throws)
        assert first_wins(first, answer, difficulty, house) == Fraction(won, len(throws))


@pytest.mark.parametrize("ties", ["answer", "first"])
@pytest.mark.parametrize(
    ("faces", "difficulty"), [((2,), 1), ((6,), 1), ((6,), 2), ((10, 7), 3), ((10,) * 4, 1)]
)
def test_a_roll_that_has_been_made(faces, difficulty, ties):
    got = sum(WORTH[face - 1] for face in faces)
    lost = sum(first_has_won(got, sum(t), difficulty, ties) for t in product(WORTH, repeat=3))
    chance = answer_wins(3, CoreRoll(faces, difficulty), DEFAULT_RULES.changed("ties", ties))
    assert chance == 1 - Fraction(lost, 1000)
