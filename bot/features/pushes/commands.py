"""The buttons that push a roll."""

from bot.features.pushes import cards, play
from bot.gateway import routing
from bot.request.context import Context
from bot.ui.model import Answer
from bot.ui.presses import Press
from storage.queries.message_links import CardKind


@routing.on(Press.PUSH, CardKind.ROLL)
async def push(context: Context, roll_id: int, number: int) -> Answer:
    return cards.on_its_card(await play.push(context, roll_id, number))


@routing.on(Press.LOG_PUSH)
async def push_from_log(context: Context, roll_id: int, number: int) -> Answer:
    return cards.from_the_log(await play.push(context, roll_id, number))


@routing.on(Press.PUSH_WHICH, CardKind.ROLL)
async def push_which(context: Context, roll_id: int) -> Answer:
    return cards.which_to_push(await play.pushable_on_card(context, roll_id))


@routing.on(Press.PUSH_CHOICE)
async def push_chosen(context: Context, roll_id: int, number: int) -> Answer:
    return cards.from_a_choice(await play.push(context, roll_id, number))
