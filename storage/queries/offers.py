"""Offers of a character to another player."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from sqlalchemy import select

from storage import codec
from storage.engine.transaction import Clause, Tx
from storage.records import UNSAVED, Stamp
from storage.schema import characters, offers


class OfferEnd(StrEnum):
    ACCEPTED = "accepted"
    WITHDRAWN = "withdrawn"
    LAPSED = "lapsed"
    """The character has changed owner or game, or has been offered again."""


@dataclass(frozen=True)
class Offer:
    character_id: int | None
    stamp: Stamp
    player_id: int | None
    closed: OfferEnd | None = None
    id: int = UNSAVED


def add(tx: Tx, offer: Offer) -> Offer:
    stamp = codec.stamp_columns(offer.stamp)
    row_id = tx.insert(offers, **stamp, character_id=offer.character_id, player_id=offer.player_id)
    return replace(offer, id=row_id)


def every(tx: Tx, where: Clause) -> Iterator[Offer]:
    for row in tx.rows(select(offers).where(where).order_by(offers.c.id)):
        closed = row.closed and OfferEnd(row.closed)
        yield Offer(row.character_id, codec.load_stamp(row), row.player_id, closed, row.id)


def get(tx: Tx, offer_id: int) -> Offer | None:
    return next(every(tx, offers.c.id == offer_id), None)


def open_to(tx: Tx, player_id: int) -> list[Offer]:
    return list(every(tx, (offers.c.player_id == player_id) & offers.c.closed.is_(None)))


def count_open(tx: Tx, game_id: int) -> int:
    in_game = offers.c.character_id == characters.c.id, characters.c.game_id == game_id
    return tx.count(offers, offers.c.closed.is_(None), *in_game)


def close(tx: Tx, offer: Offer, why: OfferEnd) -> Offer:
    tx.set(offers, offer.id, closed=why)
    return replace(offer, closed=why)


def lapse(tx: Tx, character_id: int) -> list[int]:
    """Close a character's open offers, and return their ids."""
    still_open = offers.c.character_id == character_id, offers.c.closed.is_(None)
    closing = offers.update().where(*still_open).values(closed=OfferEnd.LAPSED)
    return tx.values(closing.returning(offers.c.id))
