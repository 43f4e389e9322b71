"""Take the price."""

from bot.features.conditions.play import Typed
from bot.features.prices import cards, play
from bot.gateway import routing
from bot.gateway.routing import whole_number
from bot.request.context import Context
from bot.ui.model import Answer
from bot.ui.presses import Press
from storage.queries.message_links import CardKind


@routing.on(Press.PRICE, CardKind.ROLL)
async def open_price(context: Context, roll_id: int) -> Answer:
    return cards.form(*await play.on_card(context, roll_id))


@routing.on(Press.PRICE_FORM, CardKind.ROLL)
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
    return cards.taken(*await play.take(context, which, typed))
