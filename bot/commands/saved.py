"""`/saved`."""

from discord.app_commands import Group, Namespace, autocomplete, describe

from bot.cards import sheets as cards
from bot.cards.model import Answer, Reply
from bot.cards.presses import Press
from bot.commands import options, presses
from bot.commands.options import Choices, hints, matching, own_characters, suggests
from bot.commands.wiring import ANYWHERE, command
from bot.play import characters, sheets, suggestions
from bot.play.context import Context

group = Group(name="saved", description="Pools that you roll often, by name", **ANYWHERE)


@suggests
async def names(context: Context, typed: str, others: Namespace) -> Choices:
    return matching((await suggestions.sheet(context, others.character)).saved, typed)


@command(group, "Give a pool a name. It uses the sheet's ratings at each roll")
@describe(
    **hints("character"),
    name="The name to roll it by, such as: shoot",
    pool="Such as: dex + firearms + 1 scope",
)
@autocomplete(pool=options.pools(None), character=own_characters)
async def add(context: Context, name: str, pool: str, character: str | None = None) -> Answer:
    return cards.pool_saved(await sheets.save_pool(context, character, name, pool))


@command(group, "List a character's saved pools", name="list")
@describe(**hints("character"))
@autocomplete(character=own_characters)
async def list_all(context: Context, character: str | None = None) -> Answer:
    return cards.saved_pools((await characters.show(context, character)).character)


@presses.on(Press.SAVED_PAGE)
async def turn_page(context: Context, character_id: int, page: int) -> Answer:
    return Reply(update=cards.saved_pools(await characters.by_id(context, character_id), page))


@command(group, "Remove a saved pool")
@describe(**hints("character"), name="The saved pool's name")
@autocomplete(name=names, character=own_characters)
async def remove(context: Context, name: str, character: str | None = None) -> Answer:
    return cards.removed(await sheets.remove_pool(context, character, name))
