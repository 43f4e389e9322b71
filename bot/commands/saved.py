"""`/saved`."""

from discord.app_commands import Group, Namespace, autocomplete, describe

from bot.cards import characters as cards
from bot.cards.model import Answer
from bot.commands import options
from bot.commands.options import Choices, hints, matching, own_characters, suggests
from bot.commands.wiring import ANYWHERE, answers
from bot.play import characters, sheets, suggestions
from bot.play.context import Context
from rules import System

group = Group(name="saved", description="Pools that you roll often, by name", **ANYWHERE)


@suggests
async def names(context: Context, typed: str, others: Namespace) -> Choices:
    return matching((await suggestions.sheet(context, others.character)).saved, typed)


@group.command(description="Save a pool. It follows the sheet as that changes")
@describe(
    **hints("character"), name="A word to roll it by", pool="Such as: dex + firearms + 1 scope"
)
@autocomplete(pool=options.pools(System.ROLL), character=own_characters)
@answers
async def add(context: Context, name: str, pool: str, character: str | None = None) -> Answer:
    return cards.pool_saved(await sheets.save_pool(context, character, name, pool))


@group.command(name="list", description="List a character's saved pools")
@describe(**hints("character"))
@autocomplete(character=own_characters)
@answers
async def list_all(context: Context, character: str | None = None) -> Answer:
    return cards.saved_pools((await characters.show(context, character)).character)


@group.command(description="Remove a saved pool")
@describe(**hints("character"), name="The saved pool's name")
@autocomplete(name=names, character=own_characters)
@answers
async def remove(context: Context, name: str, character: str | None = None) -> Answer:
    return cards.removed(await sheets.remove_pool(context, character, name), name)
