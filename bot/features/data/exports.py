"""Handing a game or a character over as a file."""

import asyncio
import re
from collections.abc import Iterator
from dataclasses import replace

from bot.features.games.play import chosen_game
from bot.formats import documents, files
from bot.formats.documents import Document
from bot.formats.files import File
from bot.request import character_lookup
from bot.request.context import Context, reads
from bot.request.refusals import not_storyteller
from bot.request.scope import Scope
from rules.text import key
from storage.queries import (
    calls,
    characters,
    conditions,
    events,
    games,
    ledgers,
    places,
    rolls,
    rulings,
    scenes,
)
from storage.queries.ledgers import Cause, Entry
from storage.records import Character, Game, Stamp


async def export_game(
    context: Context, name: str | None, *, history: bool
) -> tuple[Game, list[File]]:
    """Without its history, it is just what an import needs."""

    def write(scope: Scope) -> list[File]:
        return _game_files(scope, _own_game(scope, name), history)

    game = await context.read(lambda scope: _own_game(scope, name))
    async with context.heavy_job(game.id):
        written = await context.read(write)
        return game, await asyncio.to_thread(files.packed, written, context.actor.upload_limit)


def _own_game(scope: Scope, name: str | None) -> Game:
    game = chosen_game(scope, name, ended_too=True)
    if not scope.runs(game.id):  # a manager has no right to its secrets
        raise not_storyteller(game)
    return game


def _game_files(scope: Scope, game: Game, history: bool) -> list[File]:
    tx, name = scope.tx, f"tenfold-game-{game.id}"
    roster = characters.in_games(tx, [game.id])
    head = documents.head("game", scope.now) | {
        "game": documents.game(game),
        "storytellers": list(map(str, games.storytellers_of(tx, game.id))),
        "places": list(map(documents.place, places.of_game(tx, game.id))),
        "characters": list(map(documents.character, roster)),
        "conditions": list(map(documents.condition, conditions.in_game(tx, game.id))),
        "dismissed": characters.dismissed_from(tx, game.id),
    }
    if not history:
        return [files.json_file(f"{name}.json", head | _opening_ledgers(scope, game, roster))]
    log = files.RollLog(f"{name}-log.csv")
    everything = files.json_file(
        f"{name}.json",
        head,
        rolls=map(log.add, rolls.in_game(tx, game.id)),
        rulings=map(documents.ruling, rulings.in_game(tx, game.id)),
        calls=(documents.call(c, calls.helpers_of(tx, c.id)) for c in calls.in_game(tx, game.id)),
        events=map(documents.event, events.in_game(tx, game.id)),
        scene_ends=map(documents.stamp, scenes.endings(tx, game.id)),
        bank_ledger=map(documents.entry, ledgers.bank_of(tx, game.id)),
        willpower_ledger=map(documents.entry, _willpower_ledger(scope, game)),
    )
    return [everything, log.file]


def _willpower_ledger(scope: Scope, game: Game) -> Iterator[Entry]:
    """What a character did in other games counts towards its balance, as amounts alone."""
    for entry in ledgers.willpower_around(scope.tx, game.id):
        yield entry if entry.game_id == game.id else amount_alone(entry)


def amount_alone(entry: Entry) -> Entry:
    return replace(entry, reason=None, roll_id=None)


def _opening_ledgers(scope: Scope, game: Game, roster: list[Character]) -> Document:
    """One entry for each ledger, so that every balance still equals the sum of its entries."""
    opening = Entry(game.id, Stamp(None, 0, scope.now), game.bank, Cause.OPENING)
    willpower = (
        replace(opening, amount=c.willpower, character_id=c.id, character_name=c.name)
        for c in roster
    )
    return {
        **{name: [] for name in ("rolls", "rulings", "calls", "events", "scene_ends")},
        "bank_ledger": [documents.entry(opening)],
        "willpower_ledger": list(map(documents.entry, willpower)),
    }


@reads
def export_character(scope: Scope, name: str | None) -> tuple[Character, File]:
    character = character_lookup.required(scope, name)
    head = documents.head("character", scope.now) | {"character": documents.character(character)}
    plain_name = "-".join(re.findall("[a-z0-9]+", key(character.name)))
    return character, files.json_file(f"{plain_name or 'character'}.json", head)
