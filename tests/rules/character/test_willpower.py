from functools import reduce

from hypothesis import given
from hypothesis import strategies as st

from rules.character.willpower import Willpower


@given(st.integers(0, 5), st.lists(st.integers(0, 10), min_size=1))
def test_whatever_the_maximum_does_what_was_spent_stays_spent(spent, maximums):
    after = reduce(Willpower.with_maximum, maximums, Willpower(5 - spent, 5))
    assert after.current == max(maximums[-1] - spent, 0)


def test_a_point_regained_under_a_lowered_maximum_is_one_point():
    lowered = Willpower(0, 5).with_maximum(3)
    assert [lowered.refunded(n).with_maximum(5).current for n in range(7)] == [0, 1, 2, 3, 4, 5, 5]
