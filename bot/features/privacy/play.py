"""Handing a user their own data, and forgetting it when they ask."""

import asyncio

from bot.features.data.stored import STORED
from bot.formats import documents, files
from bot.formats.files import File
from bot.request.context import Context, reads
from bot.request.scope import Scope
from rules import Refusal
from rules.errors import Command
from storage.queries import games
from storage.queries.message_links import CardKind, CardRef
from storage.records import Game
from storage.upkeep import personal_data


async def export(context: Context) -> list[File]:
    async with context.heavy_job(context.actor.user_id):
        written = await context.read(_file)
        return await asyncio.to_thread(files.packed, [written], context.actor.upload_limit)


def _file(scope: Scope) -> File:
    me = scope.actor.user_id
    head = documents.head("user", scope.now) | {"user_id": str(me)}
    lists = {thing.name: thing.for_user(scope.tx, me) for thing in STORED if thing.of_user}
    return files.json_file("tenfold-my-data.json", head, **lists)


@reads
def games_run_alone(scope: Scope) -> list[Game]:
    """The running games that would be left with no Storyteller."""
    run = games.run_by(scope.tx, scope.actor.user_id, None)
    return [g for g in run if not g.ended_at and len(games.storytellers_of(scope.tx, g.id)) == 1]


async def forget(context: Context, user_id: int) -> None:
    """Returns when all is gone. After a crash, the next start finishes it."""
    if user_id != context.actor.user_id:
        raise Refusal("That button belongs to someone else.", Command("privacy forget"))

    def begin(scope: Scope) -> None:
        scope.changed += (
            CardRef(s, CardKind.BOARD, n)
            for s, n in personal_data.boards_showing(scope.tx, user_id)
        )
        personal_data.forget(scope.tx, user_id)

    async with context.heavy_job(user_id):
        await context.write(begin, everywhere=True)
        await context.services.finish_sweeps()
