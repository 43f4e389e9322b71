from dataclasses import replace

import pytest

from rules import Consequence, Refusal, Risk, Sheet, Stakes, System, parse_line, rate
from tests.rules.syntax.contexts import ROLL, refused
from tests.rules.vera import VERA


def pool(text, sheet=VERA):
    return rate(parse_line(text, sheet).pool, sheet)


def refusal(text, sheet=VERA):
    said = refused(text, replace(ROLL, sheet=sheet))
    return " | ".join([said.message, *said.examples])


@pytest.mark.parametrize(
    ("size", "texts"),
    [
        (5, ["5", " 5 ", "5d10", "5D10", "5d", "5 dice", "５", "+5", "5 d10", "5\u00a0dice"]),
        (1, ["d10", "1 die", "1 - 2 + 2"]),
        (
            4,
            [
                "3 + 2 - 1",
                "3+2-1",
                "5 dice-1",
                "5+1 rope-2 storm",
                "6−2",
                "6–2",
                "６－２",
                "-1 + 5",
                "inti + dex",
                "dex+d10",
            ],
        ),
        (6, ["dex+fire", "DEXTERITY + Firearms", "Dexterity 3 + Firearms 3", "dex3+firearms3"]),
        (5, ["dex + animal handling", "dex + anim", "int + firearms", "composure + resolve"]),
        (3, ["dex + larceny", "dex + falconry 0", "Dexterity 3 + Larceny 0 (untrained)"]),
        (6, ["Dexterity + Firearms: 6 dice"]),
    ],
)
def test_pools(size, texts):
    assert {text: pool(text).size for text in texts} == dict.fromkeys(texts, size)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("dex + firearms - 2 darkness", "Dexterity 3 + Firearms 3 - 2 (darkness)"),
        ("dex + firearms - 2 (darkness)", "Dexterity 3 + Firearms 3 - 2 (darkness)"),
        ("dex + larceny", "Dexterity 3 + Larceny 0 (untrained)"),
        ("4 - 1 dire wolf", "4 - 1 (dire wolf)"),
        ("4 - 1 (off-hand + #2 (left) vs 3)", "4 - 1 (off-hand + #2 (left) vs 3)"),
        ("4 + 1 medicine kit", "4 + 1 (medicine kit)"),
        ("4 - 1 difficult ground", "4 - 1 (difficult ground)"),
    ],
)
def test_a_pool_is_shown_in_a_form_that_can_be_typed_again(text, shown):
    assert str(pool(text)) == shown
    assert str(pool(shown)) == shown


@pytest.mark.parametrize(
    "text",
    [
        "6 vs 2",
        "6 vs. 2",
        "6 diff 2",
        "6 difficulty 2",
        "6 dc2",
        "6 hard",
        "6vs2",
        "6 dice hard",
        "6 VS HARD",
        "6 vs difficulty 2",
        "dex + firearms hard",
        "7 - 1 (rain) hard",
        "7-1 rain vs 2",
    ],
)
def test_difficulty(text):
    assert (pool(text).size, parse_line(text, VERA).stakes) == (6, Stakes(2))


@pytest.mark.parametrize(
    "text", ["4 risky serious", "4 Serious Risky", "4 risky/serious", "4 vs risky, serious"]
)
def test_risk_and_consequence(text):
    assert parse_line(text).stakes == Stakes(None, Risk.RISKY, Consequence.SERIOUS)
    assert pool(text).size == 4


def test_the_intent_is_kept_whole():
    line = parse_line("5 # strike 2 guards + run (fast # vs 2 dogs")
    assert (line.pool.size, line.intent) == (5, "strike 2 guards + run (fast # vs 2 dogs")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("5d6", ["only d10s"]),
        ("5 d6", ["only d10s"]),
        ("d100", ["only d10s"]),
        ("2.5", ["whole number"]),
        ("3*2", ["several rolls"]),
        ("3 / 2", ["unclear"]),
        ("5²", ["whole number"]),
        ("5 +", ["nothing after"]),
        ("5 + + 1", ["nothing after"]),
        ("# only a comment", ["no dice"]),
        ("6 2", ["6 vs 2", "6 + 2"]),
        ("Dexterity 4", ["says Dexterity 3"]),
        ("dex firearms", ["| dex + firearms"]),
        ("3 + 2 firearms", ["3 + 2 + firearms", "3 + 2 (firearms)"]),
        ("dex + firarms", ["Did you mean Firearms", "dex + Firearms"]),
        ("dex + firarms 0", ["Did you mean Firearms"]),
        ("in + firearms", ["Intelligence", "Intimidation", "Investigation"]),
        ("dex + falconry", ["dex + falconry 0"]),
        ("6 + wp", ["willpower option", "button"]),
        ("6 + willpower", ["willpower option", "button"]),
        ("6 + 3 willpower", ["willpower option"]),
        ("6 with willpower", ["willpower option"]),
        ("6 willpower:True", ["willpower option"]),
        ("6 secret", ["secret option"]),
        ("2 secret:True # steal", ["secret option"]),
        ("2 # steal secret:True", ["secret option"]),
        ("6 character:Other", ["character option"]),
        ("dex + 1 rapid-fire # Go", ["could be a minus", "| dex + 1 (rapid-fire) # Go"]),
        ("4 + 1 AK-47", ["| 4 + 1 (AK-47)"]),
        ("6 - 1 off-hand vs 2", ["| 6 - 1 (off-hand) vs 2"]),
        ("6 hard shot", ["after a #", "| 6 (hard shot)"]),
        ("4 - 1 dire serious: a fall", ["after a #"]),
        ("6 (vs 2)", ["only a note"]),
        ("dex + firearms (-2)", ["only a note"]),
        ("6 against 2", ["| 6 vs 2"]),
        ("dex and firearms", ["| dex + firearms"]),
        ("dex/firearms", ["| dex + firearms"]),
        ("dex+firearms shoot the guard", ["| dex+firearms # shoot the guard"]),
        ("9999999", ["30 dice"]),
        ("9" * 250, ["30 dice"]),
        ("6 vs 2 + 1", ["after the dice"]),
        ("6 hard + 1", ["after all the dice"]),
        ("6 vs 0", ["1 to 10"]),
        ("6 vs 11", ["1 to 10"]),
        ("4 risky dire", ["disagree"]),
        ("4 (rain", ["parenthesis"]),
        ("(2 + 2)", ["parentheses"]),
        ("+".join("1" * 21), ["20 terms"]),
        ("1" + " x" * 150, ["300 characters"]),
        ("1 # " + "x" * 201, ["200 characters"]),
        ("1 " + "x" * 201, ["200 characters"]),
    ],
)
def test_refusals_name_the_cause_and_a_way_that_works(text, says):
    said = refusal(text)
    assert [part for part in says if part not in said] == []


def test_str_is_strength_even_with_streetwise_on_the_sheet():
    said = refusal("str + brawl", Sheet({"Streetwise": 2}))
    assert "Strength is not on the sheet" in said
    assert "/character set" in said


def test_traits_need_a_character():
    assert "/character create" in refusal("dex + firearms", None)


def test_a_hyphen_inside_a_known_name_is_no_sign():
    sheet = Sheet({"Dexterity": 3, "Sleight-of-Hand": 2})
    assert pool("dex + sleight-of-hand-1", sheet).size == 4
    assert pool("dex-sleight-of", sheet).size == 1


def test_a_name_may_end_in_a_stake_word():
    sheet = Sheet({"Hitting Hard": 2})
    assert parse_line("hitting hard", sheet).stakes == Stakes()


@pytest.mark.parametrize(
    ("text", "system", "other"), [("4 vs 2", "action", "/roll"), ("4 dire", "roll", "/action")]
)
def test_the_other_systems_stakes_name_the_other_command(text, system, other):
    with pytest.raises(Refusal, match=f"belongs? to {other}"):
        parse_line(text).with_options(System(system), Stakes(), None)


def test_text_and_options_must_agree():
    line = parse_line("6 vs 2 # Run")
    assert line.with_options(System.ROLL, Stakes(2), "Run") == line
    with pytest.raises(Refusal, match="disagree"):
        line.with_options(System.ROLL, Stakes(3), None)
    with pytest.raises(Refusal, match="disagree"):
        line.with_options(System.ROLL, Stakes(), "Hide")


def test_a_saved_pool_follows_the_sheet_and_keeps_its_reasons():
    sheet = VERA.with_saved("Shoot", parse_line("dex 3 + fire + 1 scope", VERA).pool)
    sheet = sheet.with_traits({**sheet.traits, "Dexterity": 5, "Firewalking": 1})
    assert str(pool("shoot - 1", sheet)) == "Dexterity 5 + Firearms 3 + 1 (scope) - 1"
    assert pool("10 - shoot", sheet).size == 1
    with pytest.raises(Refusal, match="cannot contain another"):
        sheet.with_saved("Snipe", parse_line("shoot + 1", sheet).pool)


@pytest.mark.parametrize("name", ["Firearms", "dex", "hard", "wp", "a + b", "5", "me vs you"])
def test_a_saved_pool_cannot_take_a_name_that_means_something_else(name):
    with pytest.raises(Refusal):
        VERA.with_saved(name, parse_line("4").pool)
