"""`/game show`."""

from bot.features.games.commands import game_group
from bot.features.overview import cards, play
from bot.features.overview.turn import turn_of
from bot.features.overview.turn_cards import turn_card
from bot.gateway import routing
from bot.gateway.wiring import command
from bot.request.context import Context
from bot.ui.model import Answer, Reply
from bot.ui.presses import Press


@command(game_group, "Show where the game stands, and what is waiting on you")
async def show(context: Context) -> Answer:
    return cards.game(await play.overview_here(context))


@routing.on(Press.GAME_PAGE)
async def turn_page(context: Context, page: int) -> Answer:
    return Reply(update=cards.game(await play.overview_here(context), page))


@routing.on(Press.TURN_PAGE)
async def turn_page_of_turn(context: Context, page: int) -> Answer:
    return Reply(update=turn_card(await context.read(turn_of), page))
