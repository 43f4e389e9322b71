"""Handing data over to the people it belongs to, and forgetting it when they ask."""

from collections.abc import AsyncIterator
from dataclasses import replace

from bot.export import documents
from bot.export.files import Bundle, File
from bot.play import games as playing
from bot.play.context import Context, not_storyteller
from rules import Refusal
from storage import calls, characters, games, ledgers, personal_data, rolls, rulings, scenes
from storage.records import Entry, Game
from storage.rolls import Search


async def export_game(context: Context, name: str | None) -> tuple[Game, list[File]]:
    with Bundle() as bundle:
        async with context.read() as scope:
            tx, game = scope.tx, await playing.chosen(scope, name, ended_too=True)
            if not await scope.runs(game.id):  # a manager has no right to its secrets
                raise not_storyteller(game)
            _check_uploads(context)
            everything = Search(game_id=game.id, secrets=True)
            head = documents.head("game", context.actor.at) | {
                "game": documents.game(game),
                "storytellers": list(map(str, await games.storytellers_of(tx, game.id))),
                "places": list(map(documents.place, await games.places_of(tx, game.id))),
                "characters": list(
                    map(documents.character, await characters.at_home_in(tx, [game.id]))
                ),
            }
            willpower = _told_in(game, ledgers.willpower_around(tx, game.id))
            await bundle.add_json(
                f"tenfold-game-{game.id}.json",
                head,
                rolls=(documents.roll(r) async for r in rolls.every(tx, everything)),
                rulings=(documents.ruling(r) async for r in rulings.in_game(tx, game.id)),
                calls=(
                    documents.call(call, await calls.helpers_of(tx, call.id))
                    async for call in calls.in_game(tx, game.id)
                ),
                scene_ends=(documents.stamp(s) async for s in scenes.endings(tx, game.id)),
                bank_ledger=(documents.entry(e) async for e in ledgers.bank_of(tx, game.id)),
                willpower_ledger=(documents.entry(e) async for e in willpower),
            )
            await bundle.add_log(f"tenfold-game-{game.id}-log.csv", rolls.every(tx, everything))
        return game, await bundle.packed(context.actor.upload_limit)


async def _told_in(game: Game, entries: AsyncIterator[Entry]) -> AsyncIterator[Entry]:
    """What a character did in other games counts towards its balance, as amounts alone."""
    async for entry in entries:
        yield entry if entry.game_id == game.id else _amount_alone(entry)


def _amount_alone(entry: Entry) -> Entry:
    return replace(entry, reason=None, roll_id=None)


async def export_user(context: Context) -> list[File]:
    _check_uploads(context)
    user_id = context.actor.user_id
    with Bundle() as bundle:
        async with context.read() as scope:
            tx = scope.tx
            head = documents.head("user", context.actor.at) | {
                "user_id": str(user_id),
                "storyteller_of": list(
                    map(documents.game, await personal_data.games_run(tx, user_id))
                ),
                "characters": list(
                    map(documents.character, await characters.owned(tx, user_id, None))
                ),
                "help": [
                    {"call_id": c, "name": n}
                    for c, n in await personal_data.help_given(tx, user_id)
                ],
            }
            own = Search(user_id=user_id, secrets=True)
            await bundle.add_json(
                "tenfold-my-data.json",
                head,
                rolls=(documents.roll(r) async for r in rolls.every(tx, own)),
                rulings=(documents.ruling(r) async for r in personal_data.rulings_by(tx, user_id)),
                calls=(documents.call(c, []) async for c in personal_data.calls_by(tx, user_id)),
                bank_ledger=(
                    documents.entry(e) async for e in personal_data.bank_entries_by(tx, user_id)
                ),
                willpower_ledger=(
                    # A Storyteller's reason may have been written in a private channel.
                    documents.entry(e if e.stamp.user_id == user_id else _amount_alone(e))
                    async for e in personal_data.willpower_entries_of(tx, user_id)
                ),
            )
        return await bundle.packed(context.actor.upload_limit)


def _check_uploads(context: Context) -> None:
    if not context.actor.upload_limit:
        raise Refusal(
            "An export is a file, and Tenfold may not attach files here. "
            "Give it the Attach Files permission, or ask in another channel."
        )


async def forget(context: Context, user_id: int) -> None:
    if user_id != context.actor.user_id:
        raise Refusal("That button belongs to someone else.", "/privacy forget")
    async with context.write(everywhere=True) as scope:
        await personal_data.forget(scope.tx, user_id)
