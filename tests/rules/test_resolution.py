import pytest

from rules import (
    DEFAULT_RULES,
    Match,
    Preference,
    Quality,
    Row,
    ScriptedDice,
    Talent,
    act,
    openings,
)


def action(*faces, pool=None, rules=DEFAULT_RULES):
    return act(len(faces) if pool is None else pool, rules, ScriptedDice(faces))


def test_the_highest_die_picks_the_band():
    names = [action(1, face).band.name for face in (5, 6, 8, 9)]
    assert names == ["Trouble", "Success at a cost", "Success at a cost", "Success"]


def test_size_comes_before_quality():
    matches = action(6, 6, 10, 10, 8, 8, 8, 7, 7).high_matches
    assert matches == [Match(3, 8), Match(2, 10), Match(2, 7), Match(2, 6)]
    assert [m.quality.label for m in matches] == ["standard", "strong", "minor", "minor"]


def test_low_matches_pay_by_row_and_add_up():
    assert action(1, 1, 2, 2, 2, 5, 5, 5, 5, 5).points == 1 + 2 + 3


def test_a_match_between_the_low_and_high_faces_is_neither():
    result = action(4, 4, rules=DEFAULT_RULES.changed("low_up_to", "3"))
    assert (result.low_matches, result.high_matches, result.points) == ([], [], 0)


@pytest.mark.parametrize(("pool", "face", "points"), [(0, 3, 1), (-4, 1, 1), (0, 4, 0), (1, 1, 0)])
def test_strain(pool, face, points):
    result = action(face, pool=pool)
    assert (result.strained, result.points) == (pool < 1, points)


def test_the_cap():
    assert action(*range(1, 11), pool=11).capped
    assert not action(*range(1, 11)).capped


def test_a_tier_limits_the_row_but_not_the_quality():
    [opening] = openings([Talent("Eye", Row.PAIR, "insight")], action(9, 9, 9).high_matches)
    assert (opening.row, opening.quality) == (Row.PAIR, Quality.STANDARD)


def test_a_talent_takes_the_strongest_match_unless_it_prefers_quality():
    talents = [
        Talent("A", Row.FOUR, "reach"),
        Talent("B", Row.FOUR, "reach", None, Preference.QUALITY),
    ]
    found = openings(talents, action(6, 6, 6, 10, 10).high_matches)
    assert [(o.row, o.quality) for o in found] == [
        (Row.TRIPLE, Quality.MINOR),
        (Row.PAIR, Quality.STRONG),
    ]
    assert openings(talents, action(2, 2, 9).high_matches) == []
