"""`/character`."""

from discord.app_commands import Group, Range, autocomplete, describe

from bot.cards import characters as cards
from bot.cards import notices
from bot.cards.model import Answer, Press
from bot.commands import options, presses
from bot.commands.options import hints, own_characters
from bot.commands.wiring import ANYWHERE, answers
from bot.play import characters, sheets
from bot.play.character_lookup import Reach
from bot.play.context import Context
from rules import Refusal
from rules.sheet_text import EXAMPLE

group = Group(name="character", description="Your characters and their sheets", **ANYWHERE)


@group.command(description="Create a character and make it your active one")
@describe(
    name="The character's name",
    composure="1-5. Willpower is Composure + Resolve",
    resolve="1-5. Willpower is Composure + Resolve",
    traits=f"Attributes and Skills, such as: {EXAMPLE}",
    npc="For Storytellers: its rolls give no points and no complications",
)
@answers
async def create(
    context: Context,
    name: str,
    composure: Range[int, 1, 5] | None = None,
    resolve: Range[int, 1, 5] | None = None,
    traits: str = "",
    npc: bool = False,
) -> Answer:
    ratings = {"Composure": composure, "Resolve": resolve}
    return cards.created(await characters.create(context, name, traits, ratings, npc))


@group.command(name="set", description="Add or change traits")
@describe(**hints("character"), traits=f"Such as: {EXAMPLE}")
@autocomplete(character=own_characters)
@answers
async def set_traits(context: Context, traits: str, character: str | None = None) -> Answer:
    return cards.traits_changed(await sheets.set_traits(context, character, traits))


@group.command(description="Edit all traits as text, in a form")
@describe(**hints("character"))
@autocomplete(character=own_characters)
@answers
async def edit(context: Context, character: str | None = None) -> Answer:
    return cards.edit_form((await characters.show(context, character)).character)


@presses.on(Press.EDIT_FORM)
async def edited(context: Context, character_id: int, version: int, traits: str = "") -> Answer:
    try:
        change = await sheets.replace_traits(context, character_id, version, traits)
    except Refusal as refusal:
        return notices.refusal_keeping(refusal, traits)
    return cards.traits_changed(change)


@group.command(description="Show a sheet")
@describe(**hints("character"))
@autocomplete(character=options.characters(Reach.RULED))
@answers
async def show(context: Context, character: str | None = None) -> Answer:
    return cards.sheet(await characters.show(context, character, Reach.RULED))


@group.command(name="list", description="List your characters here")
@answers
async def list_all(context: Context) -> Answer:
    return cards.own_characters(await characters.own_characters(context))


@group.command(description="Make a character your active one, at home in this game")
@describe(character="One of your characters")
@autocomplete(character=own_characters)
@answers
async def use(context: Context, character: str) -> Answer:
    return cards.in_use(await characters.use(context, character))


@group.command(description="Rename a character")
@describe(**hints("character"), name="The new name")
@autocomplete(character=own_characters)
@answers
async def rename(context: Context, name: str, character: str | None = None) -> Answer:
    return cards.renamed(*await characters.rename(context, character, name))


@group.command(description="Delete a character. Asks first")
@describe(**hints("character"))
@autocomplete(character=own_characters)
@answers
async def delete(context: Context, character: str | None = None) -> Answer:
    return cards.confirm_delete((await characters.show(context, character)).character)


@presses.on(Press.DELETE)
async def deleted(context: Context, character_id: int) -> Answer:
    return cards.deleted(await characters.delete(context, character_id))
