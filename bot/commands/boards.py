"""The board's buttons and forms."""

from bot.cards import boards as cards
from bot.cards import ledgers, overview
from bot.cards import rulings as ruling_cards
from bot.cards.model import MOST_CHOICES, Answer, Reply
from bot.cards.presses import Press
from bot.commands import presses
from bot.play import bank, boards, rulings
from bot.play.context import Context
from storage.message_links import CardKind


@presses.on(Press.SPEND, CardKind.BOARD)
async def open_spend(context: Context, board_id: int) -> Answer:
    return cards.spend_form(await boards.check_storyteller(context, board_id), board_id)


@presses.on(Press.SPEND_FORM, CardKind.BOARD)
async def spend(context: Context, board_id: int, amount: str = "", reason: str = "") -> Answer:
    await boards.check_storyteller(context, board_id)
    points = presses.whole_number(amount, "The amount") or 0
    return ledgers.bank_changed(*await bank.spend(context, points, reason))


@presses.on(Press.COMPLICATION, CardKind.BOARD)
async def open_complication(context: Context, board_id: int) -> Answer:
    found = await boards.complications(context, board_id, None, MOST_CHOICES)
    return cards.which_complication(found, board_id)


@presses.on(Press.COMPLICATION_CHOICES)
async def turn_page(context: Context, board_id: int, before: int) -> Answer:
    found = await boards.complications(context, board_id, before or None, MOST_CHOICES)
    return Reply(update=cards.complication_choices(found, board_id))


@presses.on(Press.COMPLICATION_CHOICE)
async def complication_chosen(context: Context, board_id: int, roll_id: int) -> Answer:
    await boards.check_storyteller(context, board_id)
    return cards.complication_form(board_id, roll_id)


@presses.on(Press.COMPLICATION_FORM, CardKind.BOARD)
async def complication(
    context: Context, _board_id: int, roll_id: int, text: str = "", roll: str = ""
) -> Answer:
    return ruling_cards.complication(
        await rulings.use_complication(context, roll or str(roll_id), text)
    )


@presses.on(Press.MY_TURN, CardKind.BOARD)
async def my_turn(context: Context, board_id: int) -> Answer:
    return overview.my_turn(await boards.my_turn(context, board_id))
