"""The cards that no longer show what is stored.

Each time that a card falls due, it gets a new mark. Drawing it clears only the mark that was read,
so a change that comes in between keeps it due.
"""

from collections.abc import Iterable

from sqlalchemy import bindparam, select

from storage.engine.transaction import Prepared, Tx
from storage.queries.message_links import CardKind, CardRef
from storage.schema import due_cards

_THIS_CARD = due_cards.c.kind == bindparam("kind"), due_cards.c.card_id == bindparam("card_id")
_MARK = Prepared(select(due_cards.c.id).where(*_THIS_CARD))
_UNMARK = Prepared(due_cards.delete().where(*_THIS_CARD))
_CLEAR = Prepared(due_cards.delete().where(due_cards.c.id == bindparam("mark")))


def add(tx: Tx, cards: Iterable[CardRef]) -> dict[CardRef, int]:
    """Returns each card's mark."""
    marks = {}
    for card in dict.fromkeys(cards):
        tx.rows(_UNMARK, kind=card.kind.value, card_id=card.id)
        marks[card] = tx.insert(
            due_cards, server_id=card.server_id, kind=card.kind.value, card_id=card.id
        )
    return marks


def mark_of(tx: Tx, card: CardRef) -> int | None:
    mark: int | None = tx.value(_MARK, kind=card.kind.value, card_id=card.id)
    return mark


def clear(tx: Tx, mark: int) -> None:
    tx.rows(_CLEAR, mark=mark)


def clear_server(tx: Tx, server_id: int) -> None:
    tx.delete(due_cards, due_cards.c.server_id == server_id)


def every(tx: Tx) -> list[CardRef]:
    """The newest first."""
    rows = tx.rows(select(due_cards).order_by(due_cards.c.id.desc()))
    return [CardRef(row.server_id, CardKind(row.kind), row.card_id) for row in rows]
