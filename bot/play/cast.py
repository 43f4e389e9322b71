"""Which characters an actor may name, and which one they mean."""

from enum import Enum, auto

from bot.play.naming import labelled, pick
from bot.play.visit import Table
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


async def within(table: Table, reach: Reach) -> dict[str, Character]:
    actor = table.actor
    own = await characters.owned(table.tx, actor.user_id, actor.server_id)
    others: list[Character] = []
    if reach is Reach.RULED:
        run = await games.on_server(table.tx, actor.server_id, run_by=actor.user_id)
        others = await characters.at_home_in(table.tx, [game.id for game in run])
    elif reach is Reach.SEEN and table.game_id:
        others = await roster(table, table.game_id, npcs=table.seat.storyteller)
    return labelled(others, first=own)


async def roster(table: Table, game_id: int, *, npcs: bool) -> list[Character]:
    everyone = await characters.at_home_in(table.tx, [game_id])
    storytellers = [] if npcs else await games.storytellers_of(table.tx, game_id)
    return [c for c in everyone if not (c.npc and c.user_id in storytellers)]


async def named(table: Table, name: str, reach: Reach = Reach.OWN) -> Character:
    return pick(name, await within(table, reach), "character")


async def optional(table: Table, name: str | None, reach: Reach = Reach.OWN) -> Character | None:
    """The character named, or else the active one."""
    if name is None:
        return table.seat.active
    return None if key(name) == NO_CHARACTER else await named(table, name, reach)


async def required(table: Table, name: str | None, reach: Reach = Reach.OWN) -> Character:
    character = await optional(table, name, reach)
    if character is None:
        raise Refusal(
            "This needs a character. Name one with the character option, or create one.",
            "/character create name:Vera composure:3 resolve:2",
        )
    return character
