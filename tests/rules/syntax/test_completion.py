import difflib
from dataclasses import replace

import pytest

from rules import Pool, Refusal, Sheet, Term
from rules.syntax.completion import complete, label_of
from rules.syntax.lines import read_line
from tests.rules.syntax.contexts import ACTION, CALL, NO_SHEET, ROLL, SAVED, SOAKED


def labels(typed, context):
    return [completion.label for completion in complete(typed, context)]


@pytest.mark.parametrize(
    ("typed", "context", "label"),
    [
        ("6", ROLL, "6 dice"),
        ("6 hard # Go", NO_SHEET, "6 dice vs 2 # Go"),
        ("dex+fire", ROLL, "Dexterity + Firearms: 6 dice"),
        ("dex - 1 rain vs hard # Go", ROLL, "Dexterity - 1 (rain) vs 2: 2 dice # Go"),
        ("dex + falconry 0", ROLL, "Dexterity + Falconry 0: 3 dice"),
        ("2 - 3", ACTION, "2 - 3: 1 die under strain"),
        ("12 dire", ACTION, "12 vs dire: 10 dice, capped"),
        ("dex + firearms", SOAKED, "Dexterity + Firearms - 1 (Soaked): 5 dice"),
        ("shoot - 4 soaked", SOAKED, "Shoot - 1 (Soaked): 6 dice"),
        ("dex + falc + sailing 0 hard", CALL, "Dexterity + Falconry + Sailing 0 vs 2"),
        ("dex + 40", SAVED, "Dexterity + 40: 43 dice"),
    ],
)
def test_the_first_suggestion_is_what_was_typed_and_its_label_is_the_same_pool(
    typed, context, label
):
    first = complete(typed, context)[0]
    assert (first.text, first.label, label_of(typed, context)) == (typed, label, label)
    assert read_line(label, context) == read_line(typed, context)


def test_suggestions_finish_the_last_term():
    assert labels("dex + in", ROLL) == [
        "dex + in",
        "Dexterity + Intelligence: 5 dice",
        "Dexterity + Intimidation: 4 dice",
        "Dexterity + Investigation: 3 dice",
    ]
    assert labels("wits + f", CALL) == ["wits + f", "Wits + Falconry", "Wits + Firearms"]
    assert labels("/action 5 - sho", ACTION)[1] == "5 - Shoot: 1 die under strain"


def test_only_what_would_be_accepted_is_suggested():
    assert labels("sho", SAVED) == ["sho"]
    assert labels("31 + in", ROLL) == ["31 + in"]
    assert labels("in", NO_SHEET) == ["in"]


def test_a_trait_in_use_is_not_suggested_again():
    texts = [completion.text for completion in complete("dex + ", ROLL)]
    assert "dex + Firearms" in texts
    assert "dex + Dexterity" not in texts


def test_a_line_that_no_longer_works_has_no_label():
    with pytest.raises(Refusal, match="needs a character"):
        label_of("dex", NO_SHEET)


def test_a_typo_is_compared_closely_with_only_a_few_of_many_similar_names(monkeypatch):
    names = [f"{'long name ' * 4}number {a}{b}" for a in "abcdefghijk" for b in "abcdefghij"]
    sheet = Sheet(dict.fromkeys(names[:60], 1), saved=dict.fromkeys(names[60:], Pool((Term(1),))))
    compared = []
    ratio = difflib.SequenceMatcher.ratio
    monkeypatch.setattr(
        difflib.SequenceMatcher, "ratio", lambda self: compared.append(self) or ratio(self)
    )
    typed = f"{names[7].replace('number', 'nunber')} +"
    assert labels(typed, replace(ROLL, sheet=sheet)) == [typed]
    assert 0 < len(compared) < 20
