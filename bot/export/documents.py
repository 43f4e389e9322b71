"""Records as JSON objects. Discord's ids are strings, which JavaScript cannot round off."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, TypeAlias

from rules import CoreRoll, HouseRules, Pool, Stakes, Talent
from rules.house import SETTINGS
from storage.records import Call, Character, Entry, Game, Helper, Place, Roll, Ruling, Stamp

VERSION = 1

Document: TypeAlias = dict[str, Any]


def _id(snowflake: int | None) -> str | None:
    return str(snowflake) if snowflake else None


def _time(seconds: int | None) -> str | None:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}" if seconds else None


def head(kind: str, at: int) -> Document:
    return {"format": f"tenfold-{kind}", "version": VERSION, "exported_at": _time(at)}


def stamp(made: Stamp) -> Document:
    return {"user_id": _id(made.user_id), "channel_id": _id(made.channel_id), "at": _time(made.at)}


def _rules(rules: HouseRules) -> Document:
    return {name: rules.shown(name) for name in SETTINGS}


def _stakes(stakes: Stakes) -> Document:
    return {"difficulty": stakes.difficulty, "risk": stakes.risk, "consequence": stakes.consequence}


def _pool(pool: Pool | None) -> str | None:
    return str(pool) if pool else None


def _talent(talent: Talent) -> Document:
    return {
        "name": talent.name,
        "tier": talent.tier.name.lower(),
        "effect": talent.effect,
        "text": talent.text,
        "prefers": talent.prefers,
    }


def game(game: Game) -> Document:
    return {
        "id": game.id,
        "server_id": _id(game.server_id),
        "name": game.name,
        "bank": game.bank,
        "rules": _rules(game.rules),
        "started_at": _time(game.started_at),
        "ended_at": _time(game.ended_at),
    }


def place(place: Place) -> Document:
    return {"kind": place.kind.name.lower(), "id": _id(place.id)}


def character(character: Character) -> Document:
    sheet = character.sheet
    return {
        "id": character.id,
        "server_id": _id(character.server_id),
        "user_id": _id(character.user_id),
        "name": character.name,
        "npc": character.npc,
        "home_game_id": character.home_id,
        "willpower": character.willpower,
        "max_willpower": character.max_willpower,
        "traits": dict(sheet.traits),
        "talents": list(map(_talent, sheet.talents)),
        "saved_pools": {name: _pool(pool) for name, pool in sheet.saved.items()},
    }


def roll(roll: Roll) -> Document:
    core = roll.result if isinstance(roll.result, CoreRoll) else None
    return {
        "id": roll.id,
        "game_id": roll.game_id,
        **stamp(roll.stamp),
        "character_id": roll.character_id,
        "character": roll.character_name,
        "call_id": roll.call_id,
        "system": roll.system,
        "pool": _pool(roll.pool),
        "pool_size": roll.pool.size,
        **_stakes(roll.stakes),
        "intent": roll.intent,
        "price": roll.price,
        "dice": core.dice if core else roll.result.faces,
        "pushes": core.pushes if core else [],
        "willpower_declared": roll.declared,
        "outcome": roll.outcome,
        "margin": core.margin if core else None,
        "complications": roll.complications,
        "open_complications": roll.open_complications,
        "points": roll.points,
        "talents": list(map(_talent, roll.talents)),
        "secret": roll.secret,
        "npc": roll.npc,
        "voided": roll.voided,
        "amended": roll.amended,
        "closed": roll.closed,
        "rules": _rules(roll.rules),
    }


def call(call: Call, helpers: Sequence[Helper]) -> Document:
    return {
        "id": call.id,
        "game_id": call.game_id,
        **stamp(call.stamp),
        "system": call.system,
        "pool": _pool(call.pool),
        **_stakes(call.stakes),
        "intent": call.intent,
        "price": call.price,
        "player_id": _id(call.player_id),
        "helpers": [{"user_id": _id(helper.user_id), "name": helper.name} for helper in helpers],
        "closed": call.closed,
    }


def entry(entry: Entry) -> Document:
    return {
        "id": entry.id,
        "game_id": entry.game_id,
        "character_id": entry.character_id,
        **stamp(entry.stamp),
        "amount": entry.amount,
        "cause": entry.cause,
        "reason": entry.reason,
        "roll_id": entry.roll_id,
    }


def ruling(ruling: Ruling) -> Document:
    return {
        "roll_id": ruling.roll_id,
        **stamp(ruling.stamp),
        "kind": ruling.kind,
        "text": ruling.text,
    }
