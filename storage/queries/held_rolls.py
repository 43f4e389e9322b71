"""Typed rolls that wait until their players have answered a question."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select

from storage import codec
from storage.engine.transaction import Clause, Tx
from storage.records import Stamp
from storage.schema import held_rolls


@dataclass(frozen=True)
class HeldRoll:
    stamp: Stamp
    request: dict[str, Any]


def hold(tx: Tx, held: HeldRoll) -> int:
    """Keep it in place of the user's last one. Returns its id."""
    tx.delete(held_rolls, held_rolls.c.user_id == held.stamp.user_id)
    stamp = codec.stamp_columns(held.stamp)
    return tx.insert(held_rolls, **stamp, request=codec.dump(held.request))


def get(tx: Tx, held_id: int) -> HeldRoll | None:
    return next(iter(list(every(tx, held_rolls.c.id == held_id))), None)


def remove(tx: Tx, held_id: int) -> None:
    tx.delete(held_rolls, held_rolls.c.id == held_id)


def every(tx: Tx, where: Clause) -> Iterator[HeldRoll]:
    for row in tx.rows(select(held_rolls).where(where)):
        yield HeldRoll(codec.load_stamp(row), json.loads(row.request))
