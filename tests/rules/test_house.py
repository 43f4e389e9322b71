import pytest

from rules import DEFAULT_RULES, Refusal
from rules.house import SETTINGS, load_rules


@pytest.mark.parametrize(
    "text",
    [
        "1-4 No*, 5-9 Yes, but*, 10 Yes",
        "10: Yes; 5–9: Yes, but *; 1 to 4: No*",
        "1-4 No*,5-9 Yes, but*,10+ Yes,",
    ],
)
def test_ways_to_write_bands(text):
    assert DEFAULT_RULES.changed("bands", text).shown("bands") == "1-4 No*, 5-9 Yes, but*, 10 Yes"


@pytest.mark.parametrize(
    ("setting", "value", "says"),
    [
        ("bands", "1-4 Bad, 7-10 Good", "no band covers 5, 6"),
        ("bands", "1-6 Bad, 6-10 Good", "“1-6 Bad” and “6-10 Good” overlap at 6"),
        ("bands", "1-10 Fine", "2 to 5 bands"),
        ("bands", "1-5 Bad, 6-11 Good", "within 1 to 10"),
        ("bands", "1-5, 6-10", "then a name"),
        ("bands", "1-5 Bad 6-10 Good", "comma"),
        ("bands", "1-5 Bad, 6-10 bad", "name of its own"),
        ("pool_cap", "21", "1 to 20"),
        ("pushes_per_roll", "0", "1 to 10"),
        ("push_hours", "a day", "1 to 720"),
        ("low_up_to", "6", "1 to 5"),
        ("low_points", "1, 2", "three numbers"),
        ("cards", "loud", "rich or plain"),
        ("luck", "1", "no such setting"),
    ],
)
def test_refusals(setting, value, says):
    with pytest.raises(Refusal, match=says):
        DEFAULT_RULES.changed(setting, value)


@pytest.mark.parametrize("setting", SETTINGS.values(), ids=SETTINGS)
def test_every_example_works_is_stored_and_resets(setting):
    for example in setting.examples:
        rules = DEFAULT_RULES.changed(setting.name, example)
        assert rules.shown(setting.name) == example
        assert load_rules(rules.snapshot) == load_rules(rules.overrides) == rules != DEFAULT_RULES
        assert rules.changed(setting.name, "Default") == DEFAULT_RULES
