"""The card for whatever has to be drawn again."""

from bot.cards import boards, calls, rolled, roster
from bot.cards.model import Card
from bot.play.boards import BoardView
from bot.play.offers import OfferView
from bot.play.redrawing import View
from bot.play.rolling import Rolled
from bot.play.views import CallView


def card(view: View) -> Card:
    match view:
        case Rolled():
            return rolled.card(view)
        case CallView():
            return calls.card(view)
        case OfferView():
            return roster.offer(view)
        case BoardView():
            return boards.card(view)
