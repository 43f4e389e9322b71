"""Take the price."""

from bot.features.conditions.play import Typed
from bot.features.prices import cards, play
from bot.features.prices.play import OnTrack
from bot.gateway import routing
from bot.gateway.routing import whole_number
from bot.request.context import Context
from bot.ui.model import Answer
from bot.ui.presses import Press
from storage.queries.message_links import CardKind


@routing.on(Press.PRICE, CardKind.ROLL)
async def open_price(context: Context, card_id: int, roll_id: int = 0) -> Answer:
    return cards.form(await play.untaken(context, card_id, roll_id))


@routing.on(Press.PRICE_FORM, CardKind.ROLL)
async def take_price(
    context: Context,
    card_id: int,
    roll_id: int = 0,
    name: str = "",
    dice: str = "",
    traits: str = "",
    note: str = "",
    roll: str = "",
    marks: str = "",
    track: str = "",
) -> Answer:
    which = whole_number(roll, "The roll") or roll_id or card_id
    amount, _, chosen = marks.partition(" ")
    if track := chosen or track.strip():
        cost: Typed | OnTrack = OnTrack(track, whole_number(amount, "The amount") or 1)
    else:
        cost = Typed(name, whole_number(dice, "The dice") or None, traits, note)
    return cards.taken(*await play.take(context, which, cost))
