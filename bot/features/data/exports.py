"""Handing a game or a character over as a file."""

import asyncio
import re
from dataclasses import replace

from bot.features.data.stored import ROLLS, STORED
from bot.features.games.play import chosen_game
from bot.formats import documents, files
from bot.formats.files import File
from bot.request import character_lookup, rights
from bot.request.context import Context, reads
from bot.request.scope import Scope
from rules.text import key
from storage.records import Character, Game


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
    rights.check_runs(scope, game)  # a manager has no right to its secrets
    return game


def _game_files(scope: Scope, game: Game, history: bool) -> list[File]:
    tx, name = scope.tx, f"tenfold-game-{game.id}"
    head = documents.head("game", scope.now) | {"game": documents.game(game)}
    things = [thing for thing in STORED if thing.of_game]
    if not history:
        lists = {thing.name: thing.without_history(tx, game, scope.now) for thing in things}
        return [files.json_file(f"{name}.json", head, **lists)]
    log = files.RollLog(f"{name}-log.csv")
    lists = {thing.name: thing.for_game(tx, game) for thing in things}
    lists[ROLLS.name] = replace(ROLLS, document=log.add).for_game(tx, game)
    return [files.json_file(f"{name}.json", head, **lists), log.file]


@reads
def export_character(scope: Scope, name: str | None) -> tuple[Character, File]:
    character = character_lookup.required(scope, name)
    head = documents.head("character", scope.now) | {"character": documents.character(character)}
    plain_name = "-".join(re.findall("[a-z0-9]+", key(character.name)))
    return character, files.json_file(f"{plain_name or 'character'}.json", head)
