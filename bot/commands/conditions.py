"""`/condition`, and Take the price."""

from discord.app_commands import Group, Namespace, Range, autocomplete, describe

from bot.cards import conditions as cards
from bot.cards.model import Answer
from bot.cards.presses import Press
from bot.commands import options, presses
from bot.commands.options import Choices, hints, matching, suggests
from bot.commands.presses import whole_number
from bot.commands.wiring import ANYWHERE, command
from bot.play import conditions
from bot.play.character_lookup import Reach
from bot.play.conditions import Typed
from bot.play.context import Context
from rules.limits import CONDITION_DICE
from storage.message_links import CardKind

group = Group(
    name="condition", description="Lasting effects on a character, such as Soaked", **ANYWHERE
)

_characters = options.characters(Reach.PLAYED)
_Dice = Range[int, -CONDITION_DICE, CONDITION_DICE]


@suggests
async def names(context: Context, typed: str, others: Namespace) -> Choices:
    return matching(await conditions.names_on(context, others.character), typed)


@command(group, "Put a Condition on a character, or change the one of that name")
@describe(
    **hints("character"),
    name="Its name, such as: Soaked. Everyone in the game can see this",
    dice="Dice that it adds to pools, or with a minus removes, such as: -1",
    traits="Change only pools with these traits, such as: dex, athletics",
    note="Anything to remember, such as how it can be cleared",
)
@autocomplete(character=_characters)
async def add(
    context: Context,
    name: str,
    dice: _Dice | None = None,
    traits: str | None = None,
    note: str | None = None,
    character: str | None = None,
) -> Answer:
    return cards.changed(await conditions.add(context, character, Typed(name, dice, traits, note)))


@command(group, "Take a Condition off a character")
@describe(**hints("character"), name="The Condition's name")
@autocomplete(name=names, character=_characters)
async def clear(context: Context, name: str, character: str | None = None) -> Answer:
    return cards.changed(await conditions.clear(context, character, name))


@presses.on(Press.PRICE, CardKind.ROLL)
async def open_price(context: Context, roll_id: int) -> Answer:
    return cards.price_form(await conditions.prices_on_card(context, roll_id))


@presses.on(Press.PRICE_FORM, CardKind.ROLL)
async def take_price(
    context: Context,
    roll_id: int,
    name: str = "",
    dice: str = "",
    traits: str = "",
    note: str = "",
    roll: str = "",
) -> Answer:
    typed = Typed(name, whole_number(dice, "The dice") or None, traits, note)
    which = whole_number(roll, "The roll") or roll_id
    return cards.price_taken(*await conditions.take_price(context, which, typed))
