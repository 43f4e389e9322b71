"""`/game board`, and the board's buttons and forms."""

from bot.features.bank.cards import bank_changed
from bot.features.bank.play import spend_points
from bot.features.board import cards, play
from bot.features.games.commands import game_group
from bot.features.overview.turn_cards import turn_card
from bot.features.rulings.cards import complication_card
from bot.features.rulings.play import bring_in_complication
from bot.features.tracks import cards as track_cards
from bot.features.tracks import play as tracks
from bot.gateway import routing
from bot.gateway.wiring import command
from bot.request import rights
from bot.request.context import Context
from bot.ui.model import MOST_CHOICES, Answer, Reply
from bot.ui.presses import Press
from storage.queries.message_links import CardKind


@routing.on(Press.SPEND, CardKind.BOARD)
async def open_spend(context: Context, board_id: int) -> Answer:
    return cards.spend_form(*await play.spending(context, board_id), board_id)


@routing.on(Press.SPEND_FORM, CardKind.BOARD)
async def spend(
    context: Context, board_id: int, amount: str = "", reason: str = "", track: str = ""
) -> Answer:
    await play.check_storyteller(context, board_id)
    points = routing.whole_number(amount, "The amount") or 0
    return bank_changed(*await spend_points(context, points, reason, track))


@routing.on(Press.MARK_TRACK, CardKind.BOARD)
async def open_mark(context: Context, board_id: int) -> Answer:
    return cards.mark_form(await play.markable(context, board_id), board_id)


@routing.on(Press.TRACK_CHOICES)
async def turn_tracks(context: Context, board_id: int, page: int) -> Answer:
    return Reply(update=cards.track_choices(await play.markable(context, board_id), board_id, page))


@routing.on(Press.TRACK_CHOICE)
async def track_chosen(context: Context, board_id: int, track_id: int) -> Answer:
    return cards.mark_form(await play.markable(context, board_id, track_id), board_id)


@routing.on(Press.TRACK_FORM)
async def mark(
    context: Context, board_id: int, track: str = "", amount: str = "", reason: str = ""
) -> Answer:
    await play.markable(context, board_id)
    marks = routing.whole_number(amount, "The amount") or 0
    return Reply(track_cards.changed(*await tracks.mark(context, track, marks, None, reason)))


@routing.on(Press.COMPLICATION, CardKind.BOARD)
async def open_complication(context: Context, board_id: int) -> Answer:
    found = await play.complications(context, board_id, None, MOST_CHOICES)
    return cards.which_complication(found, board_id)


@routing.on(Press.COMPLICATION_CHOICES)
async def turn_page(context: Context, board_id: int, before: int) -> Answer:
    found = await play.complications(context, board_id, before or None, MOST_CHOICES)
    return Reply(update=cards.complication_choices(found, board_id))


@routing.on(Press.COMPLICATION_CHOICE)
async def complication_chosen(context: Context, board_id: int, roll_id: int) -> Answer:
    if board_id:
        await play.check_storyteller(context, board_id)
    else:  # from a list of what waits
        await context.read(rights.game_run_here)
    return cards.complication_form(board_id, roll_id)


@routing.on(Press.COMPLICATION_FORM, CardKind.BOARD)
async def complication(
    context: Context, _board_id: int, roll_id: int, text: str = "", roll: str = ""
) -> Answer:
    return complication_card(
        await bring_in_complication(
            context, routing.whole_number(roll, "The roll") or roll_id, text
        )
    )


@routing.on(Press.MY_TURN, CardKind.BOARD)
async def my_turn(context: Context, board_id: int) -> Answer:
    return turn_card(await play.my_turn(context, board_id))


@command(game_group, "Storyteller: post a summary of the game that keeps itself current")
async def board(context: Context) -> Answer:
    return Reply([cards.board_card(await play.post(context))], needs_edits=True)
