"""Bringing a character or a whole game in from a file.

A file is anyone's to forge, so it grants no rights and puts nothing on another person's account.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePath

from bot.features.games.coverage import Where
from bot.features.games.play import Link, begin_game, check_free
from bot.features.sheets import drafts
from bot.features.sheets.drafts import Review, Saved
from bot.formats import reading
from bot.formats.reading import GameCharacter, GameFile
from bot.request.context import Context, writes
from bot.request.scope import Scope
from rules import Refusal, limits
from rules.text import tidy
from storage.engine.transaction import Tx
from storage.queries import characters, conditions, games, ledgers, staged_games
from storage.queries.conditions import CharacterCondition
from storage.queries.drafts import Purpose
from storage.queries.ledgers import Cause, Entry
from storage.records import UNSAVED, Character, Game, Stamp

LARGEST_UPLOAD = 10 * 2**20
CHARACTERS_AT_ONCE = 10


@dataclass(frozen=True)
class Upload:
    """A file that has been attached, but not downloaded yet."""

    name: str
    size: int
    download: Callable[[], Awaitable[bytes]]

    def check_size(self, advice: str = "") -> None:
        if self.size > LARGEST_UPLOAD:
            raise Refusal(
                f"That file is larger than {LARGEST_UPLOAD // 2**20} MB. {advice}".strip()
            )


@dataclass(frozen=True)
class Imported:
    link: Link
    file: GameFile


async def import_character(context: Context, upload: Upload, name: str | None) -> Saved | Review:
    """It is always reviewed, since no one can see what a file will be read as."""
    upload.check_size()
    async with context.heavy_job(context.actor.user_id):
        found = await asyncio.to_thread(reading.character_file, await upload.download())
    if not found.reading.traits and found.reading.sure and not found.reading.name:
        raise Refusal("That file is empty.")
    from_file_name = tidy(PurePath(upload.name).stem.replace("_", " "))
    name = name or (found.reading.name or from_file_name)[: limits.NAME]
    draft = drafts.new_draft(context, Purpose.IMPORT)
    draft = replace(draft, name=name, npc=found.npc, sheet=found.sheet)
    return await drafts.save_or_review(context, draft, found.reading, always_review=True)


async def import_game(context: Context, upload: Upload, where: Where) -> Imported:
    """All or nothing."""
    upload.check_size(reading.SMALLER_EXPORT)
    await context.read(lambda scope: check_free(scope, where))
    actor = context.actor
    # Not `context.write`, which a request may use only once. The last step has that one.
    write = partial(context.services.database.write, actor.server_id)
    async with context.heavy_job(actor.server_id):
        file = await asyncio.to_thread(reading.game_file, await upload.download())
        game = await write(partial(_stage_game, file, actor.stamp))
        try:
            for first in range(0, len(file.characters), CHARACTERS_AT_ONCE):
                some = file.characters[first : first + CHARACTERS_AT_ONCE]
                await write(partial(_stage_characters, game, some, actor.stamp))
            return Imported(await _start(context, game, where), file)
        except Exception:
            await write(lambda tx: staged_games.discard(tx, game.id))
            raise


def _stage_game(file: GameFile, stamp: Stamp, tx: Tx) -> Game:
    game = games.create(tx, staged_games.NO_SERVER, file.name, stamp.at)
    opening = Entry(game.id, stamp, file.bank, Cause.OPENING)
    return ledgers.move_bank(tx, games.set_rules(tx, game, file.rules), opening)


def _stage_characters(game: Game, some: Sequence[GameCharacter], stamp: Stamp, tx: Tx) -> None:
    opening = Entry(game.id, stamp, 0, Cause.OPENING)
    for each in some:
        held = Character(
            UNSAVED,
            game.server_id,
            None,
            each.name,
            each.npc,
            game.id,
            each.sheet,
            former_user_id=None if each.npc else each.user_id,
        )
        character = characters.add(tx, held)
        ledgers.open_sheet(tx, character, each.sheet, each.willpower, opening)
        conditions.add(
            tx, *(CharacterCondition(character.id, game.id, stamp, c) for c in each.conditions)
        )


@writes
def _start(scope: Scope, game: Game, where: Where) -> Link:
    coverage = check_free(scope, where)  # again, since reading the file took time
    return begin_game(scope, staged_games.move_to(scope.tx, game, scope.server_id), coverage)
