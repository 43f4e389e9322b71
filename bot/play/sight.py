"""Who may read what.

A game may span private channels. So text is shown where it was written, or privately to its
author and the game's Storytellers. Everywhere else there are amounts alone.
"""

from dataclasses import replace

from bot.play.visit import Table
from storage.records import Entry, Roll, Stamp
from storage.rolls import Search


async def _may_read(table: Table, stamp: Stamp, game_id: int | None, private: bool) -> bool:
    if stamp.channel_id == table.actor.channel_id:
        return True
    return private and (stamp.user_id == table.actor.user_id or await table.runs(game_id))


async def roll_as_seen(table: Table, roll: Roll, *, private: bool) -> Roll:
    roll = table.venue.deliveries.up_to_date(roll)
    if await _may_read(table, roll.stamp, roll.game_id, private):
        return roll
    return replace(roll, intent=None, price=None, pool=roll.pool.without_free_text())


async def entry_as_seen(table: Table, entry: Entry) -> Entry:
    """For a private list."""
    if entry.secret:
        return replace(entry, reason=None, roll_id=None, stamp=replace(entry.stamp, user_id=None))
    if await _may_read(table, entry.stamp, entry.game_id, private=True):
        return entry
    return replace(entry, reason=None)


def known_rolls(table: Table) -> Search:
    """What the actor may be shown in private: this game's rolls, or with no game their own."""
    actor = table.actor
    if table.game_id is None:
        return Search(server_id=actor.server_id, user_id=actor.user_id, secrets=True)
    return Search(game_id=table.game_id, secrets=table.seat.storyteller, secrets_of=actor.user_id)
