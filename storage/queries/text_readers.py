"""The users who want their private replies and DMs as text."""

from sqlalchemy import bindparam, select

from storage.engine.transaction import Prepared, Tx
from storage.schema import text_readers

_FIND = Prepared(select(text_readers).where(text_readers.c.user_id == bindparam("user_id")))


def includes(tx: Tx, user_id: int) -> bool:
    return bool(tx.rows(_FIND, user_id=user_id))


def choose(tx: Tx, user_id: int, *, text: bool) -> None:
    tx.delete(text_readers, text_readers.c.user_id == user_id)
    if text:
        tx.insert(text_readers, user_id=user_id)
