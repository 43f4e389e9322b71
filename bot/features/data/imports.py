"""Bringing a character or a whole game in from a file.

A file is anyone's to forge, so it grants no rights and puts nothing on another person's account.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePath

from bot.features.data.staging import Staged, Step, stage_game
from bot.features.data.stored import STORED
from bot.features.games.coverage import Where
from bot.features.games.play import Link, begin_game, check_free
from bot.features.sheets import drafts
from bot.features.sheets.drafts import Review, Saved
from bot.formats import reading
from bot.formats.files import File
from bot.formats.json_input import SMALLER_EXPORT
from bot.formats.reading import CharacterFile, GameFile
from bot.request.context import Context, writes
from bot.request.scope import Scope
from bot.workers.jobs import Meter
from rules import Refusal, limits
from rules.text import tidy
from storage.queries import staged_games
from storage.queries.drafts import Purpose
from storage.records import Game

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

    async def fetch(self, context: Context) -> File:
        """It waits for a worker on disk, and not in memory."""
        context.observer.working()
        async with context.services.downloads.of(context.actor.server_id):
            file = File(self.name)
            await asyncio.to_thread(file.append, await self.download())
            return file


@dataclass(frozen=True)
class Imported:
    link: Link
    file: GameFile


async def import_character(context: Context, upload: Upload, name: str | None) -> Saved | Review:
    """It is always reviewed, since no one can see what a file will be read as."""
    upload.check_size()
    found = await context.job(partial(_character, await upload.fetch(context)))
    if not found.reading.traits and found.reading.sure and not found.reading.name:
        raise Refusal("That file is empty.")
    from_file_name = tidy(PurePath(upload.name).stem.replace("_", " "))
    name = name or (found.reading.name or from_file_name)[: limits.NAME]
    draft = drafts.new_draft(context, Purpose.IMPORT)
    draft = replace(draft, name=name, npc=found.npc, sheet=found.sheet)
    return await drafts.save_or_review(context, draft, found.reading, always_review=True)


def _character(file: File, _meter: Meter) -> CharacterFile:
    return reading.character_file(b"".join(file.chunks()))


async def import_game(context: Context, upload: Upload, where: Where) -> Imported:
    """All or nothing."""
    upload.check_size(SMALLER_EXPORT)
    await context.read(lambda scope: check_free(scope, where))
    actor = context.actor
    # Not `context.write`, which a request may use only once. The last step has that one.
    write = partial(context.services.database.write, actor.server_id)
    file, steps = await asyncio.to_thread(_checked, await upload.download())
    game = await write(partial(stage_game, file, actor.stamp))
    staged = Staged(game, actor.stamp)
    try:
        for step in steps:
            await write(partial(step, staged))
        return Imported(await _start(context, game, where), file)
    except Exception:
        await write(lambda tx: staged_games.discard(tx, game.id))
        raise


def _checked(data: bytes) -> tuple[GameFile, list[Step]]:
    """Any refusal comes here, before anything is stored."""
    file = reading.game_file(data)
    return file, [step for thing in STORED if thing.imported for step in thing.imported(file)]


@writes
def _start(scope: Scope, game: Game, where: Where) -> Link:
    coverage = check_free(scope, where)  # again, since reading the file took time
    return begin_game(scope, staged_games.move_to(scope.tx, game, scope.server_id), coverage)
