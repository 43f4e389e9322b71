"""Who may put a game in a place, or take it out."""

from enum import StrEnum

from bot.play.context import Scope
from rules import Refusal
from storage import games
from storage.records import Game, Place, PlaceKind


class Where(StrEnum):
    HERE = "here"
    CHANNEL = "channel"  # from a thread or post: no command can be typed in a forum itself
    CATEGORY = "category"
    SERVER = "server"


async def check_right(scope: Scope, where: Where) -> tuple[Place, Game | None]:
    """Check the actor's right to a place. Returns it, and the game linked to that very place."""
    actor = scope.actor
    place = _place(scope, where)
    outwards = actor.around[actor.around.index(place) :]
    covering = await games.nearest(scope.tx, actor.server_id, outwards)
    if not actor.manager:
        if where is Where.SERVER:
            raise Refusal("The whole server takes the Manage Server permission.")
        if where is Where.CATEGORY and not actor.manages_category:
            raise Refusal("A category takes the Manage Channels permission.")
        if covering and not await scope.runs(covering.id):
            raise Refusal(
                f"This place belongs to {covering.name}, so that takes one of its Storytellers "
                "or someone with Manage Server."
            )
    linked = covering and place in await games.places_of(scope.tx, covering.id)
    return place, covering if linked else None


def _place(scope: Scope, where: Where) -> Place:
    around = scope.actor.around
    if not around:
        raise Refusal("Games need a server that Tenfold has been added to.")
    if where is Where.HERE:
        return around[0]
    for place in around:
        if place.kind is PlaceKind[where.name]:
            return place
    raise Refusal(f"This place is in no {where}. Leave the where option out.")
