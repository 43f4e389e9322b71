"""Whatever is typed, a parser gives a value or a refusal, and a value can be typed again."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from rules import DEFAULT_RULES, Refusal, Sheet, System, parse_line, rate
from rules.completion import complete
from rules.house import SETTINGS, load_rules
from rules.lines import PoolContext
from tests.rules.vera import VERA

SHEET = Sheet({**VERA.traits, "Sleight-of-Hand": 1}).with_saved("Shoot", parse_line("4").pool)


def typing(words):
    """Noise, and near-valid text made of the grammar's own words."""
    piece = st.sampled_from([*words.split(), " "]) | st.characters()
    pieces = st.lists(st.tuples(piece, st.sampled_from(["", " "])).map("".join), max_size=9)
    return pieces.map("".join) | st.text(max_size=400)


pools = typing(
    "0 1 5 10 99 ５ ² + + - - – ( ) # : / . d d10 dice vs dc hard dire dıre serious dex fire in "
    "shoot sleight-of-hand rain wp"
)
values = typing("1 5 10 ² - – , ; + * to Bad Good 1-5 6-10 default plain")
thorough = settings(max_examples=600)


@thorough
@given(pools)
def test_pools(text):
    try:
        pool = rate(parse_line(text, SHEET).pool, SHEET)
    except Refusal as refusal:
        said = refusal.message
    else:
        said = str(pool)
        assert rate(parse_line(said, SHEET).pool, SHEET) == pool
    assert said
    assert "\0" not in said


@given(pools, st.sampled_from(System))
def test_a_suggestions_label_means_what_its_text_means(text, system):
    for completion in complete(text, PoolContext(system, SHEET)):
        if completion.label != completion.text:
            assert parse_line(completion.label, SHEET) == parse_line(completion.text, SHEET)


@thorough
@given(st.sampled_from(list(SETTINGS)), values)
def test_house_rules(name, text):
    with suppress(Refusal):
        rules = DEFAULT_RULES.changed(name, text)
        assert load_rules(rules.snapshot) == rules
