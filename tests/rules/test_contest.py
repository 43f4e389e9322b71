from fractions import Fraction
from itertools import product

import pytest

from rules import DEFAULT_RULES, Contest, CoreRoll, difficulty_against

FIRST = DEFAULT_RULES.changed("ties", "first")


def having(successes, difficulty=1):
    return CoreRoll((2, *[6] * successes), difficulty)


@pytest.mark.parametrize(
    ("first", "answer", "rules", "verdict"),
    [
        (having(3), having(1), DEFAULT_RULES, (True, 2, 2)),
        (having(3), having(3), DEFAULT_RULES, (False, 0, 0)),
        (having(3), having(3), FIRST, (True, 0, 0)),
        (having(3), having(4), FIRST, (False, 1, 0)),
        (having(0), having(0), FIRST, (False, 0, 0)),
        (having(2, difficulty=3), having(0), DEFAULT_RULES, (False, 0, 0)),
    ],
)
def test_who_wins_by_how_much_and_what_gets_through(first, answer, rules, verdict):
    contest = Contest(first, answer, rules)
    assert (contest.first_wins, contest.lead, contest.gets_through) == verdict


def test_a_soak_takes_its_successes_off_the_lead():
    left = [Contest(having(4), having(1), soak=having(n)).gets_through for n in range(5)]
    assert left == [3, 2, 1, 0, 0]


def test_an_answer_needs_one_more_when_ties_go_to_the_first():
    assert [difficulty_against(having(n)) for n in (0, 1, 12)] == [1, 1, 12]
    assert [difficulty_against(having(n), FIRST) for n in (0, 1, 12)] == [1, 2, 13]


@pytest.mark.parametrize("ties", ["answer", "first"])
def test_the_chance_to_turn_it_equals_a_count_of_every_push(ties):
    gains = [
        sum((face >= 6) + (face == 10) for face in dice) for dice in product(range(1, 11), repeat=3)
    ]
    for first, needed, answer in product(range(8), (1, 3), range(8)):

        def first_wins(a, b, needed=needed):
            return a >= needed and (a > b or (a == b and ties == "first"))

        if first_wins(first, answer):
            ways = sum(not first_wins(first, answer + gain) for gain in gains)
        else:
            ways = sum(first_wins(first + gain, answer) for gain in gains)
        contest = Contest(
            having(first, needed), having(answer), DEFAULT_RULES.changed("ties", ties)
        )
        assert contest.chance_to_turn() == Fraction(ways, 1000)
