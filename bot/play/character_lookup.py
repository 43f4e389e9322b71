"""Which characters an actor may name, and which one they mean."""

from enum import Enum, auto

from bot.play.context import Scope
from bot.play.naming import labelled, pick
from rules import Refusal
from rules.text import key
from storage import characters, games
from storage.records import Character

NO_CHARACTER = "(no character)"
EVERYONE = "(everyone)"


class Reach(Enum):
    OWN = auto()
    RULED = auto()
    """Their own, and those at home in a game that they run."""
    SEEN = auto()
    """Their own, and this game's roster."""


async def within(scope: Scope, reach: Reach) -> dict[str, Character]:
    actor = scope.actor
    own = await characters.owned(scope.tx, actor.user_id, actor.server_id)
    others: list[Character] = []
    if reach is Reach.RULED:
        run = await games.on_server(scope.tx, actor.server_id, run_by=actor.user_id)
        others = await characters.at_home_in(scope.tx, [game.id for game in run])
    elif reach is Reach.SEEN and scope.game_id:
        others = await roster(scope, scope.game_id, npcs=scope.situation.storyteller)
    return labelled(others, first=own)


async def roster(scope: Scope, game_id: int, *, npcs: bool) -> list[Character]:
    everyone = await characters.at_home_in(scope.tx, [game_id])
    storytellers = [] if npcs else await games.storytellers_of(scope.tx, game_id)
    return [c for c in everyone if not (c.npc and c.user_id in storytellers)]


async def named(scope: Scope, name: str, reach: Reach = Reach.OWN) -> Character:
    return pick(name, await within(scope, reach), "character")


async def optional(scope: Scope, name: str | None, reach: Reach = Reach.OWN) -> Character | None:
    """The character named, or else the active one."""
    if name is None:
        return scope.situation.active
    return None if key(name) == NO_CHARACTER else await named(scope, name, reach)


async def required(scope: Scope, name: str | None, reach: Reach = Reach.OWN) -> Character:
    character = await optional(scope, name, reach)
    if character is None:
        raise Refusal(
            "This needs a character. Name one with the character option, or create one.",
            "/character create name:Vera composure:3 resolve:2",
        )
    return character
