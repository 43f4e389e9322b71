"""Bringing a character or a whole game in from a file.

A file is anyone's to forge, so it grants no rights and puts nothing on another person's account.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from pathlib import PurePath

from bot.export import reading
from bot.export.reading import GameFile
from bot.play import drafts, games
from bot.play.context import Context, writes
from bot.play.drafts import Review, Saved
from bot.play.games import Link
from bot.play.places import Where
from bot.play.scope import Scope
from rules import Refusal, limits
from rules.text import tidy
from storage import characters, conditions, ledgers
from storage import games as stored_games
from storage.conditions import CharacterCondition
from storage.drafts import Purpose
from storage.ledgers import Cause, Entry
from storage.records import UNSAVED, Character

LARGEST_UPLOAD = 10 * 2**20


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
    await context.read(lambda scope: games.check_free(scope, where))
    async with context.heavy_job(context.actor.server_id):
        found = await asyncio.to_thread(reading.game_file, await upload.download())
        return await _start_from(context, found, where)


@writes
def _start_from(scope: Scope, file: GameFile, where: Where) -> Imported:
    tx, stamp = scope.tx, scope.actor.stamp
    link = games.start_in(scope, file.name, where)
    opening = Entry(link.game.id, stamp, file.bank, Cause.OPENING)
    game = ledgers.move_bank(tx, stored_games.set_rules(tx, link.game, file.rules), opening)
    carried: list[CharacterCondition] = []
    for each in file.characters:
        held = Character(
            UNSAVED,
            scope.server_id,
            None,
            each.name,
            each.npc,
            game.id,
            each.sheet,
            former_user_id=None if each.npc else each.user_id,
        )
        character = characters.add(tx, held)
        ledgers.open_sheet(tx, character, each.sheet, each.willpower, opening)
        carried += (CharacterCondition(character.id, game.id, stamp, c) for c in each.conditions)
    conditions.add(tx, *carried)
    return Imported(replace(link, game=game), file)
