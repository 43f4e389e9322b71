"""Damaged files, from a seed. For a longer run: `python -m tests.bot.formats.fuzz 0 100000`."""

import faulthandler
import json
import re
import sys
from contextlib import suppress
from random import Random

from bot.formats import reading
from rules import Refusal
from tests.bot.features.data.test_imports import zipped
from tests.bot.formats.test_reading import CHARACTER, EXPORT, whole_game

SAMPLES = [json.dumps(EXPORT), json.dumps(CHARACTER), "Name: Zoë\nStrength ●●○\nWits;3\n"]
ENCODINGS = ["utf-8"] * 8 + ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"]
VALUES = [
    *r'null true -1 0 5 1.0 1e999 -0 NaN [] {} [null] "" " " "\ud800" "\u0000" "²" "(" "-"'.split(),
    *('{"name": null}', '"dex + 1 (a"', '"Wits"', '"1-10"', '"9 - 99"', str(2**63), str(2**64)),
    *("9" * 4300, "9" * 4301, f'"{"9" * 4301}"', "[" * 600 + "]" * 600, '{"a":' * 5000),
]
TOKEN = re.compile(r'"[^"]*"|\w+')


def damaged_file(random):
    text = random.choice(SAMPLES)
    for _ in range(random.randrange(3)):
        start, end = random.choice(list(TOKEN.finditer(text))).span()
        text = text[:start] + random.choice(VALUES) + text[end:]
    data = text.encode(random.choice(ENCODINGS), "replace")
    if random.random() < 0.2:
        data = zipped(**{"a.json": data})
    for _ in range(random.choice([0, 0, 1, 4])):
        at = random.choice([random.randint(0, len(data)), max(0, len(data) - random.randrange(80))])
        data = data[:at] + random.randbytes(1) + data[at + random.choice([0, 1, 1, 1, 30]) :]
    return data


def main(first, last):
    """Prints each seed as it starts, so that the last one names a crash or a hang."""
    accepted = 0
    for seed in range(first, last):
        print(seed, flush=True)
        faulthandler.dump_traceback_later(10, exit=True)
        data = damaged_file(Random(seed))
        for reader in (whole_game, reading.character_file):
            with suppress(Refusal):
                reader(data)
                accepted += 1
    print("accepted", accepted)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
