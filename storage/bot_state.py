"""What the bot keeps for itself: handled interactions, and memos between runs."""

import sqlite3

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from storage.errors import AlreadyHandled
from storage.schema import interactions, memos
from storage.transaction import Tx


async def record_interaction(tx: Tx, interaction_id: int) -> None:
    """Record that an interaction is writing, which it may do only once."""
    try:
        await tx.insert(interactions, id=interaction_id)
    except (IntegrityError, sqlite3.IntegrityError):
        raise AlreadyHandled from None


async def drop_interactions_before(tx: Tx, interaction_id: int) -> None:
    await tx.delete(interactions, interactions.c.id < interaction_id)


async def recall(tx: Tx, name: str) -> str | None:
    value: str | None = await tx.value(select(memos.c.value).where(memos.c.name == name))
    return value


async def remember(tx: Tx, name: str, value: str) -> None:
    if not await tx.update(memos, memos.c.name == name, value=value):
        await tx.insert(memos, name=name, value=value)
