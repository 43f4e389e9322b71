"""`/talent`."""

from typing import Literal

from discord.app_commands import Group, Namespace, autocomplete, describe

from bot.cards import characters as cards
from bot.cards.model import Answer
from bot.commands import options
from bot.commands.options import (
    Choices,
    PreferenceOption,
    hints,
    matching,
    own_characters,
    suggests,
)
from bot.commands.wiring import ANYWHERE, answers
from bot.play import characters, sheets, suggestions
from bot.play.character_lookup import Reach
from bot.play.context import Context
from rules import Preference, Row, Talent
from rules.talents import STOCK_EFFECTS

group = Group(name="talent", description="What a character can do with a high match", **ANYWHERE)


@suggests
async def effects(_context: Context, typed: str, _others: Namespace) -> Choices:
    return matching(dict.fromkeys([typed.strip(), *STOCK_EFFECTS]), typed)


@suggests
async def names(context: Context, typed: str, others: Namespace) -> Choices:
    sheet = await suggestions.sheet(context, others.character)
    return matching((talent.name for talent in sheet.talents), typed)


@group.command(description="Add a Talent, or replace the one of that name")
@describe(
    **hints("character"),
    name="The Talent's name",
    tier="The highest row that it can use",
    effect="A stock effect, or your own words",
    text="What it does",
    prefers="Which high match it takes. Default: size",
)
@autocomplete(effect=effects, character=own_characters)
@answers
async def add(
    context: Context,
    name: str,
    tier: Literal["pair", "triple", "four"],
    effect: str,
    text: str | None = None,
    prefers: PreferenceOption = Preference.SIZE,
    character: str | None = None,
) -> Answer:
    talent = Talent(name, Row[tier.upper()], effect, text, prefers)
    return cards.talent_added(await sheets.add_talent(context, character, talent))


@group.command(name="list", description="List a character's Talents, with their text")
@describe(**hints("character"))
@autocomplete(character=options.characters(Reach.RULED))
@answers
async def list_all(context: Context, character: str | None = None) -> Answer:
    return cards.talents((await characters.show(context, character, Reach.RULED)).character)


@group.command(description="Remove a Talent")
@describe(**hints("character"), name="The Talent's name")
@autocomplete(name=names, character=own_characters)
@answers
async def remove(context: Context, name: str, character: str | None = None) -> Answer:
    return cards.removed(await sheets.remove_talent(context, character, name), name)
