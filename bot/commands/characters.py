"""`/character`, and the buttons of its reviews and offers."""

import discord
from discord.app_commands import Group, Range, autocomplete, describe

from bot.cards import characters as cards
from bot.cards import exports as export_cards
from bot.cards import notices, roster, sheets
from bot.cards.model import Answer, Reply
from bot.cards.presses import Press
from bot.commands import options, presses
from bot.commands.options import hints, own_characters
from bot.commands.wiring import ANYWHERE, command
from bot.play import characters, drafts, exports, imports, offers
from bot.play.character_lookup import Reach
from bot.play.context import Context
from rules import Refusal
from rules.sheet_text import EXAMPLE
from storage.message_links import CardKind

group = Group(name="character", description="Your characters and their sheets", **ANYWHERE)

_TRAITS = f"Such as: {EXAMPLE}. You can paste a whole sheet"


@command(group, "Create a character and make it your active one")
@describe(
    name="The character's name",
    composure="From 1 to 5. Your Willpower is Composure + Resolve",
    resolve="From 1 to 5. Your Willpower is Composure + Resolve",
    traits=_TRAITS,
    npc="Storyteller: make it an NPC of this game, which the players cannot see",
)
async def create(
    context: Context,
    name: str,
    composure: Range[int, 1, 5] | None = None,
    resolve: Range[int, 1, 5] | None = None,
    traits: str = "",
    npc: bool = False,
) -> Answer:
    ratings = {"Composure": composure, "Resolve": resolve}
    return sheets.outcome(await drafts.create(context, name, traits, ratings, npc))


@command(group, "Add or change traits", name="set")
@describe(**hints("character"), traits=_TRAITS)
@autocomplete(character=own_characters)
async def set_traits(context: Context, traits: str, character: str | None = None) -> Answer:
    return sheets.outcome(await drafts.set_traits(context, character, traits))


@command(group, "Edit all of a character's traits in a form")
@describe(**hints("character"))
@autocomplete(character=own_characters)
async def edit(context: Context, character: str | None = None) -> Answer:
    return sheets.edit_form((await characters.show(context, character)).character)


@presses.on(Press.EDIT_FORM)
async def edited(context: Context, character_id: int, version: int, traits: str = "") -> Answer:
    return sheets.outcome(await drafts.replace_traits(context, character_id, version, traits))


@presses.on(Press.SAVE_DRAFT)
async def save_draft(context: Context, draft_id: int) -> Answer:
    return sheets.draft_saved(await drafts.save(context, draft_id))


@presses.on(Press.EDIT_DRAFT)
async def edit_draft(context: Context, draft_id: int) -> Answer:
    draft, _ = await drafts.to_edit(context, draft_id)
    return sheets.draft_form(draft)


@presses.on(Press.DRAFT_FORM)
async def draft_edited(context: Context, draft_id: int, traits: str = "", name: str = "") -> Answer:
    return Reply(update=sheets.outcome(await drafts.edit(context, draft_id, traits, name)).cards[0])


@presses.on(Press.CANCEL_DRAFT)
async def cancel_draft(context: Context, draft_id: int) -> Answer:
    await drafts.cancel(context, draft_id)
    return notices.settled("The draft is gone, and nothing was changed.")


@command(group, "Show a character's sheet")
@describe(**hints("character"))
@autocomplete(character=options.characters(Reach.RULED))
async def show(context: Context, character: str | None = None) -> Answer:
    return cards.sheet(await characters.show(context, character, Reach.RULED))


@command(group, "List your characters on this server", name="list")
async def list_all(context: Context) -> Answer:
    return cards.own(*await characters.list_own(context))


@presses.on(Press.CHARACTERS_PAGE)
async def turn_page(context: Context, page: int) -> Answer:
    return Reply(update=cards.own(*await characters.list_own(context), page))


@command(group, "Choose your active character, and bring it into the game here")
@describe(character="One of your characters, or (no character)")
@autocomplete(character=options.characters(Reach.OWN, no_one=True))
async def use(context: Context, character: str) -> Answer:
    return cards.chosen(await characters.use(context, character))


@command(group, "Rename a character")
@describe(**hints("character"), name="The new name")
@autocomplete(character=own_characters)
async def rename(context: Context, name: str, character: str | None = None) -> Answer:
    return cards.renamed(*await characters.rename(context, character, name))


@command(group, "Copy one of your characters, from any server")
@describe(character="The character to copy", name="The copy's name. Default: the same, or numbered")
@autocomplete(character=options.characters(Reach.ANY_SERVER))
async def copy(context: Context, character: str, name: str | None = None) -> Answer:
    return cards.made(await characters.copy(context, character, name))


@command(group, "Offer a character to another player")
@describe(**hints("character"), player="Who may accept it")
@autocomplete(character=own_characters)
async def give(context: Context, player: discord.User, character: str | None = None) -> Answer:
    if player.bot:
        raise Refusal("A bot cannot play a character. Choose a person.")
    return roster.offered(await offers.give(context, character, player.id))


@presses.on(Press.ACCEPT, CardKind.OFFER)
async def accept(context: Context, offer_id: int) -> Answer:
    return roster.accepted(await offers.accept(context, offer_id))


@presses.on(Press.WITHDRAW_OFFER, CardKind.OFFER)
async def withdraw(context: Context, offer_id: int) -> Answer:
    return Reply(update=roster.offer(await offers.withdraw(context, offer_id)))


@command(group, "Download a character as a file")
@describe(**hints("character"))
@autocomplete(character=own_characters)
async def export(context: Context, character: str | None = None) -> Answer:
    return export_cards.character(*await exports.export_character(context, character))


@command(group, "Read a character from a file, and check it before it is saved", name="import")
@describe(
    file="A /character export, or a sheet saved as text, Markdown or CSV",
    name="The character's name. Default: the one in the file",
)
async def import_character(
    context: Context, file: discord.Attachment, name: str | None = None
) -> Answer:
    return sheets.outcome(await imports.import_character(context, options.upload(file), name))


@command(group, "Delete a character. Asks first")
@describe(**hints("character"))
@autocomplete(character=own_characters)
async def delete(context: Context, character: str | None = None) -> Answer:
    return cards.confirm_delete((await characters.show(context, character)).character)


@presses.on(Press.DELETE)
async def deleted(context: Context, character_id: int) -> Answer:
    return cards.deleted(await characters.delete(context, character_id))
