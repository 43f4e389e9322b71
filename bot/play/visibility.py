"""Who may read what.

A game may span private channels. So text is shown where it was written, or privately to its
author and the game's Storytellers. Everywhere else there are amounts alone.
"""

from dataclasses import replace

from bot.play.context import Scope
from storage.records import Entry, Roll, Stamp
from storage.rolls import Search


async def _may_read(scope: Scope, stamp: Stamp, game_id: int | None, private: bool) -> bool:
    if stamp.channel_id == scope.actor.channel_id:
        return True
    return private and (stamp.user_id == scope.actor.user_id or await scope.runs(game_id))


async def roll_as_seen(scope: Scope, roll: Roll, *, private: bool) -> Roll:
    roll = scope.services.message_links.up_to_date(roll)
    if await _may_read(scope, roll.stamp, roll.game_id, private):
        return roll
    return replace(roll, intent=None, price=None, pool=roll.pool.without_free_text())


async def entry_as_seen(scope: Scope, entry: Entry) -> Entry:
    """For a private list."""
    if entry.secret:
        return replace(entry, reason=None, roll_id=None, stamp=replace(entry.stamp, user_id=None))
    if await _may_read(scope, entry.stamp, entry.game_id, private=True):
        return entry
    return replace(entry, reason=None)


def known_rolls(scope: Scope) -> Search:
    """What the actor may be shown in private: this game's rolls, or with no game their own."""
    actor = scope.actor
    if scope.game_id is None:
        return Search(server_id=actor.server_id, user_id=actor.user_id, secrets=True)
    return Search(
        game_id=scope.game_id, secrets=scope.situation.storyteller, secrets_of=actor.user_id
    )
