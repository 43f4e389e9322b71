"""What Storytellers did to rolls: voids, amendments and complications."""

from collections.abc import AsyncIterator

from sqlalchemy import select

from storage import codec
from storage.records import Ruling, RulingKind
from storage.schema import rolls, rulings
from storage.transaction import Clause, Tx


async def add(tx: Tx, ruling: Ruling) -> None:
    stamp = codec.stamp_columns(ruling.stamp)
    await tx.insert(rulings, **stamp, roll_id=ruling.roll_id, kind=ruling.kind, text=ruling.text)


async def every(tx: Tx, where: Clause) -> AsyncIterator[Ruling]:
    async for page in tx.pages(select(rulings).join(rolls).where(where), rulings.c.id):
        for row in page:
            yield Ruling(row.roll_id, codec.load_stamp(row), RulingKind(row.kind), row.text, row.id)


def in_game(tx: Tx, game_id: int) -> AsyncIterator[Ruling]:
    return every(tx, rolls.c.game_id == game_id)
