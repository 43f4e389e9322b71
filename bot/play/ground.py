"""Who may put a game in a place, or take it out."""

from enum import StrEnum

from bot.play.visit import Table
from rules import Refusal
from storage import games
from storage.records import Game, Place, PlaceKind


class Where(StrEnum):
    HERE = "here"
    CHANNEL = "channel"  # from a thread or post: no command can be typed in a forum itself
    CATEGORY = "category"
    SERVER = "server"


async def claim(table: Table, where: Where) -> tuple[Place, Game | None]:
    """Check the actor's right to a place. Returns it, and the game linked to that very place."""
    actor = table.actor
    place = _place(table, where)
    outwards = actor.around[actor.around.index(place) :]
    covering = await games.nearest(table.tx, actor.server_id, outwards)
    if not actor.manager:
        if where is Where.SERVER:
            raise Refusal("The whole server takes the Manage Server permission.")
        if where is Where.CATEGORY and not actor.manages_category:
            raise Refusal("A category takes the Manage Channels permission.")
        if covering and not await table.runs(covering.id):
            raise Refusal(
                f"This place belongs to {covering.name}, so that takes one of its Storytellers "
                "or someone with Manage Server."
            )
    linked = covering and place in await games.places_of(table.tx, covering.id)
    return place, covering if linked else None


def _place(table: Table, where: Where) -> Place:
    around = table.actor.around
    if not around:
        raise Refusal("Games need a server that Tenfold has been added to.")
    if where is Where.HERE:
        return around[0]
    for place in around:
        if place.kind is PlaceKind[where.name]:
            return place
    raise Refusal(f"This place is in no {where}. Leave the where option out.")
