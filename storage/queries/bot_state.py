"""What the bot keeps for itself: handled interactions, and memos between runs."""

import sqlite3

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from storage.engine.transaction import Tx
from storage.errors import AlreadyHandled
from storage.schema import interactions, memos


def record_interaction(tx: Tx, interaction_id: int) -> None:
    """Record that an interaction is writing, which it may do only once."""
    try:
        tx.insert(interactions, id=interaction_id)
    except (IntegrityError, sqlite3.IntegrityError):
        raise AlreadyHandled from None


def drop_interactions_before(tx: Tx, interaction_id: int) -> int:
    """Drop as many as one transaction may, and return how many."""
    old = select(interactions.c.id).where(interactions.c.id < interaction_id).limit(5000)
    return tx.delete(interactions, interactions.c.id.in_(old))


def recall(tx: Tx, name: str) -> str | None:
    value: str | None = tx.value(select(memos.c.value).where(memos.c.name == name))
    return value


def remember(tx: Tx, name: str, value: str) -> None:
    if not tx.update(memos, memos.c.name == name, value=value):
        tx.insert(memos, name=name, value=value)
