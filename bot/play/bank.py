"""The Storyteller's bank."""

from dataclasses import replace

from bot.play import games, sight, views
from bot.play.ground import Where
from bot.play.views import RollView
from bot.play.visit import Visit, check_amount, not_storyteller
from rules import Refusal
from rules.text import checked_note, counted
from storage import ledgers, rolls
from storage.records import Cause, Entry, Game

ENTRIES_SHOWN = 10


async def show(visit: Visit) -> tuple[Game, list[Entry]]:
    async with visit.look() as table:
        game = table.game_here()
        entries = await ledgers.latest_in_bank(table.tx, game.id, ENTRIES_SHOWN)
        return game, [await sight.entry_as_seen(table, entry) for entry in entries]


async def spend(visit: Visit, amount: int, reason: str | None) -> tuple[Game, Entry]:
    check_amount(amount)
    async with visit.change() as table:
        game = table.own_game_here()
        if amount > game.bank:
            holds = counted(game.bank, "point")
            raise Refusal(f"The bank holds {holds}, so you cannot spend {amount}.", "/bank show")
        entry = table.entry(-amount, Cause.SPEND, checked_note(reason, "A reason"))
        return await ledgers.move_bank(table.tx, game, entry), entry


async def add(visit: Visit, amount: int, reason: str | None) -> tuple[Game, Entry]:
    check_amount(amount)
    async with visit.change() as table:
        entry = table.entry(amount, Cause.ADD, checked_note(reason, "A reason"))
        return await ledgers.move_bank(table.tx, table.own_game_here(), entry), entry


async def claim(visit: Visit, roll_id: int) -> tuple[RollView, bool]:
    """Bank a roll that was made outside any game, and say whether that started one."""
    async with visit.change() as table:
        roll = await rolls.get(table.tx, roll_id)
        if roll is None or roll.stamp.channel_id != table.actor.channel_id or not roll.points:
            raise Refusal("That roll is no longer stored, so it cannot be banked.")
        if roll.game_id:
            raise Refusal("This roll's points have been banked already.", "/bank show")
        game = table.seat.game
        if game and not table.seat.storyteller:
            raise not_storyteller(game)
        game = game or (await games.found(table, None, Where.HERE)).game
        view = await views.of_roll(table, roll)
        entry = replace(table.entry(roll.points, Cause.ROLL), roll_id=roll.id)
        game = await ledgers.move_bank(table.tx, game, entry)
        roll = await rolls.adopt(table.tx, view.roll, game.id)
        return replace(view, roll=roll, game=game), table.seat.game is None
