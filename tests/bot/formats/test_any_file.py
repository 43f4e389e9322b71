"""Any file ends in a result or a refusal, and soon."""

import json
import subprocess
import sys
import time

import pytest

from bot.formats import reading
from rules import Refusal
from tests.bot.features.data.test_imports import zipped
from tests.bot.formats.test_reading import EXPORT, whole_game
from tests.paths import ROOT

HEAD = b'{"format": "tenfold-game", "version": '


def game(**fields):
    return json.dumps(EXPORT | fields).encode()


def test_damaged_files_do_not_end_the_process():
    command = [sys.executable, "-m", "tests.bot.formats.fuzz", "0", "400"]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert run.returncode == 0, (run.stdout[-20:], run.stderr)
    assert 40 < int(run.stdout.split()[-1]) < 400


def test_a_sheet_that_is_one_huge_number_has_no_traits():
    assert reading.character_file(b"9" * 4301).reading.traits == {}


FILES = {
    "a number far too large": lambda: HEAD + b"9" * 200_000 + b"}",
    "not one of Tenfold's": lambda: zipped(**{"a.json": b'{"rolls":[' + b"0," * 10**7 + b"0]}"}),
    "far more than a game": lambda: b"{" + b'"a":0,' * 10**6 + b'"b":0}',
    "far more than a game or": lambda: game(characters=[{}] * 500_000),
    "far longer": lambda: game(game={"bank": 0, "name": "a" + "\u0301\u0316" * 50_000}),
    "nested far more deeply": lambda: HEAD + b"[" * 100_000 + b"]" * 100_000 + b"}",
    "“characters #1” has no “willpower”": lambda: game(characters=[{"name": "A"}]),
    "each of “game › rules” must be text": lambda: game(game={"rules": {"pool_cap": 8}}),
    "the export has no “game”": lambda: game(game=None),
    "up to 15 Conditions": lambda: game(
        conditions=[{"character_id": 1, "name": f"C{n}"} for n in range(40_000)]
    ),
}


@pytest.mark.parametrize("cause", FILES)
def test_a_file_past_a_limit_is_refused_soon(cause):
    data, start = FILES[cause](), time.process_time()
    with pytest.raises(Refusal, match=cause):
        whole_game(data)
    assert time.process_time() - start < 2


def test_copies_of_a_character_and_of_its_condition_do_not_multiply():
    data = game(
        characters=[{"id": 1, "name": "Tam", "willpower": 0}] * 300,
        conditions=[{"character_id": 1, "name": "Wet"}] * 40_000,
    )
    start = time.process_time()
    *_, conditions = whole_game(data)
    assert [len(held) for held in conditions] == [1] * 300
    assert time.process_time() - start < 2


def test_fields_may_be_in_any_case_null_or_unknown():
    given = {"NAME": "Tam", "Willpower": 0, "npc": None, "Traits": {"McGuffin Lore": 1}, "x": [1]}
    [tam] = reading.game_file(game(characters=[given])).characters
    assert (tam.name, tam.npc, tam.sheet.traits) == ("Tam", False, {"McGuffin Lore": 1})
