"""Files at the limits of what an import takes, and past them."""

import io
import itertools
import json
import zipfile

from rules import limits
from rules.character.talents import TEXTS


def similar_names(count, first):
    endings = itertools.product("bcdfghjk", repeat=2)
    return [f"{first}{'y' * 47}{''.join(ending)}" for ending in itertools.islice(endings, count)]


def full_character():
    traits = similar_names(limits.TRAITS, "T")
    talent = {"tier": "four", "effect": "e" * limits.NAME, "prefers": "size"}
    talent |= dict.fromkeys(TEXTS, "," * limits.NOTE)
    pool = " + ".join(traits[: limits.POOL_TERMS])
    return {
        "name": "Full",
        "willpower": 0,
        "traits": dict.fromkeys(traits, 1),
        "talents": [{"name": name, **talent} for name in similar_names(limits.TALENTS, "A")],
        "saved_pools": dict.fromkeys(similar_names(limits.SAVED_POOLS, "S"), pool),
    }


def game(**lists):
    head = {"format": "tenfold-game", "version": 1, "game": {"name": "Moved", "bank": 3}}
    return json.dumps(head | lists).encode()


def zipped(data):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("game.json", data)
    return archive.getvalue()


def full_game(**last):
    """300 full sheets, with 15 Conditions each. `last` changes the last of the sheets."""
    full = full_character()
    characters = [full | {"id": n, "name": f"C{n}"} for n in range(300)]
    characters[-1] |= last
    wound = {"dice": -1, "traits": list(full["traits"])[:5], "note": "n" * limits.NOTE}
    held = [{"character_id": n, "name": f"W{m}", **wound} for n in range(300) for m in range(15)]
    return zipped(game(characters=characters, conditions=held))


def awkward():
    """Each by what it is, with some words of its answer."""
    tam = {"id": 1, "name": "Tam", "willpower": 0}
    wet = {"character_id": 1, "name": "Wet"}
    wide = [wet | {"name": f"W{n}", "dice": 1, "traits": ["Wits"] * 120} for n in range(15)]
    return {
        "One character id 300 times, and 40,000 copies of a Condition": (
            game(characters=[tam] * 300, conditions=[wet] * 40_000),
            "same id",
        ),
        "One character id 300 times, and 15 Conditions of 120 traits": (
            game(characters=[tam] * 300, conditions=wide),
            "same id",
        ),
        "One character, and 40,000 copies of a Condition": (
            game(characters=[tam], conditions=[wet] * 40_000),
            "begins",
        ),
        "A zip of 24 million zeros": (
            zipped(b'{"rolls":[' + b"0," * 24_000_000 + b"0]}"),
            "not one of",
        ),
        "A zip that unpacks to 150 MB of spaces": (zipped(b" " * 150 * 2**20), "unpacks to over"),
        "300 full sheets, the last with too much Willpower": (full_game(willpower=9), "must be"),
        "300 full sheets": (full_game(), "begins"),
    }
