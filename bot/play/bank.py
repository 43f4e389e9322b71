"""The Storyteller's bank."""

from dataclasses import replace

from bot.play import games, views, visibility
from bot.play.context import Context, check_amount, not_storyteller
from bot.play.places import Where
from bot.play.views import RollView
from rules import Refusal
from rules.text import checked_note, counted
from storage import ledgers, rolls
from storage.records import Cause, Entry, Game

ENTRIES_SHOWN = 10


async def show(context: Context) -> tuple[Game, list[Entry]]:
    async with context.read() as scope:
        game = scope.game_here()
        entries = await ledgers.latest_in_bank(scope.tx, game.id, ENTRIES_SHOWN)
        return game, [await visibility.entry_as_seen(scope, entry) for entry in entries]


async def spend(context: Context, amount: int, reason: str | None) -> tuple[Game, Entry]:
    check_amount(amount)
    async with context.write() as scope:
        game = scope.own_game_here()
        if amount > game.bank:
            holds = counted(game.bank, "point")
            raise Refusal(f"The bank holds {holds}, so you cannot spend {amount}.", "/bank show")
        entry = scope.entry(-amount, Cause.SPEND, checked_note(reason, "A reason"))
        return await ledgers.move_bank(scope.tx, game, entry), entry


async def add(context: Context, amount: int, reason: str | None) -> tuple[Game, Entry]:
    check_amount(amount)
    async with context.write() as scope:
        entry = scope.entry(amount, Cause.ADD, checked_note(reason, "A reason"))
        return await ledgers.move_bank(scope.tx, scope.own_game_here(), entry), entry


async def bank_roll(context: Context, roll_id: int) -> tuple[RollView, bool]:
    """Bank a roll that was made outside any game, and say whether that started one."""
    async with context.write() as scope:
        roll = await rolls.get(scope.tx, roll_id)
        if roll is None or roll.stamp.channel_id != scope.actor.channel_id or not roll.points:
            raise Refusal("That roll is no longer stored, so it cannot be banked.")
        if roll.game_id:
            raise Refusal("This roll's points have been banked already.", "/bank show")
        game = scope.situation.game
        if game and not scope.situation.storyteller:
            raise not_storyteller(game)
        game = game or (await games.found(scope, None, Where.HERE)).game
        view = await views.of_roll(scope, roll)
        entry = replace(scope.entry(roll.points, Cause.ROLL), roll_id=roll.id)
        game = await ledgers.move_bank(scope.tx, game, entry)
        roll = await rolls.adopt(scope.tx, view.roll, game.id)
        return replace(view, roll=roll, game=game), scope.situation.game is None
