"""Reading what a card should show now."""

from dataclasses import dataclass
from typing import TypeAlias

from bot.play import views
from bot.play.boards import BoardView
from bot.play.boards import view_of as view_of_board
from bot.play.offers import OfferView
from bot.play.offers import view_of as view_of_offer
from bot.play.rolling import Rolled
from bot.play.scope import ServerScope
from bot.play.services import Services
from bot.play.views import CallView
from storage import boards, calls, offers, places, rolls
from storage.message_links import CardKind, CardRef, MessageLink
from storage.transaction import Tx

View: TypeAlias = Rolled | CallView | OfferView | BoardView


@dataclass(frozen=True)
class Current:
    view: View
    link: MessageLink
    plain: bool
    """Whether the game in its channel wants plain cards."""


async def current(services: Services, card: CardRef, now: int) -> Current | None:
    """None if the card's subject is no longer stored."""
    links = services.message_links.snapshot()

    def read(tx: Tx) -> Current | None:
        view = _view(ServerScope(tx, card.server_id, now, links), card)
        if view is None:
            return None
        link = links.of(tx, card)
        channel = places.channel(tx, link.channel_id) or places.Channel(link.channel_id)
        game = places.nearest_game(tx, card.server_id, channel.around)
        return Current(view, link, bool(game and game.rules.cards == "plain"))

    return await services.database.read(read)


def _view(scope: ServerScope, card: CardRef) -> View | None:
    match card.kind:
        case CardKind.ROLL:
            roll = rolls.get(scope.tx, card.id)
            return Rolled(views.of_card(scope, roll)) if roll else None
        case CardKind.CALL:
            call = calls.get(scope.tx, card.id)
            return views.of_call(scope, call) if call else None
        case CardKind.OFFER:
            offer = offers.get(scope.tx, card.id)
            return view_of_offer(scope, offer) if offer else None
        case CardKind.BOARD:
            board = boards.get(scope.tx, card.id)
            return view_of_board(scope, board) if board else None


async def live_boards(services: Services) -> list[CardRef]:
    found = await services.database.read(boards.live)
    return [CardRef(server_id, CardKind.BOARD, board_id) for server_id, board_id in found]


async def retire_board(services: Services, card: CardRef) -> None:
    """For a board whose message has been deleted."""
    await services.database.write(card.server_id, lambda tx: boards.retire(tx, card.id))
