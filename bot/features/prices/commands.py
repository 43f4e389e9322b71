"""Take the price."""

from bot.features.conditions.play import Typed
from bot.features.prices import cards, play
from bot.features.tracks.commands import marking
from bot.features.tracks.play import Marking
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
) -> Answer:
    which = whole_number(roll, "The roll") or roll_id or card_id
    if marks == cards.OTHER_MARKS:
        return cards.to_other_marks(await play.untaken(context, card_id, which))
    cost: Typed | Marking
    if marks:
        amount, _, track = marks.partition(" ")
        cost = marking(track, amount=amount)
    else:
        cost = Typed(name, whole_number(dice, "The dice") or None, traits, note)
    return cards.taken(*await play.take(context, which, cost))


@routing.on(Press.PRICE_MARK)
async def open_marks(context: Context, card_id: int, roll_id: int) -> Answer:
    return cards.marks_form(await play.untaken(context, card_id, roll_id))


@routing.on(Press.PRICE_MARK_FORM)
async def take_as_marks(context: Context, _card_id: int, roll_id: int, **fields: str) -> Answer:
    change, _ = await play.take(context, roll_id, marking(**fields))
    return cards.taken_apart(change)
