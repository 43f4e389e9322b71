"""What storage knows of the cards that are kept current."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from bot.request.scope import ServerScope
from bot.request.services import Services
from bot.ui.model import Card
from storage.engine.transaction import Tx
from storage.queries import boards, places
from storage.queries.message_links import CardKind, CardRef, MessageLink

Draw: TypeAlias = Callable[[ServerScope, CardRef], Card | None]


@dataclass(frozen=True)
class Current:
    card: Card
    link: MessageLink
    plain: bool
    """Whether the game in its channel wants plain cards."""


async def current(services: Services, draw: Draw, ref: CardRef, now: int) -> Current | None:
    """None if the card's subject is no longer stored."""
    links = services.message_links.snapshot()

    def read(tx: Tx) -> Current | None:
        card = draw(ServerScope(tx, ref.server_id, now, links), ref)
        if card is None:
            return None
        link = links.of(tx, ref)
        channel = places.channel(tx, link.channel_id) or places.Channel(link.channel_id)
        game = places.nearest_game(tx, ref.server_id, channel.around)
        return Current(card, link, bool(game and game.rules.cards == "plain"))

    return await services.database.read(read)


async def live_boards(services: Services) -> list[CardRef]:
    found = await services.database.read(boards.live)
    return [CardRef(server_id, CardKind.BOARD, board_id) for server_id, board_id in found]


async def retire_board(services: Services, card: CardRef) -> None:
    """For a board whose message has been deleted."""
    await services.database.write(card.server_id, lambda tx: boards.retire(tx, card.id))
