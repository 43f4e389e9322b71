"""Where one scene in a channel ends and the next begins."""

from collections.abc import AsyncIterator
from dataclasses import dataclass

from sqlalchemy import func, select

from storage import codec
from storage.records import Stamp
from storage.schema import bank_entries, rolls, scenes
from storage.transaction import Tx


@dataclass(frozen=True)
class Scene:
    """A scene that has just ended."""

    after_roll: int
    """Its rolls are the channel's with a higher id."""
    gained: int
    lost: int


async def end(tx: Tx, game_id: int, stamp: Stamp) -> Scene:
    here = scenes.c.game_id == game_id, scenes.c.channel_id == stamp.channel_id
    marks = select(scenes.c.last_roll_id, scenes.c.last_entry_id).where(*here)
    after_roll, after_entry = await tx.row(marks.order_by(scenes.c.id.desc()).limit(1)) or (0, 0)

    entry = bank_entries.c
    in_scene = (
        entry.game_id == game_id,
        entry.channel_id == stamp.channel_id,
        entry.id > after_entry,
    )
    gained = await tx.total(entry.amount, *in_scene, entry.amount > 0)
    lost = -await tx.total(entry.amount, *in_scene, entry.amount < 0)

    last_roll, last_entry = [
        await tx.value(select(func.max(table.c.id)).where(table.c.game_id == game_id)) or 0
        for table in (rolls, bank_entries)
    ]
    await tx.insert(
        scenes,
        **codec.stamp_columns(stamp),
        game_id=game_id,
        last_roll_id=last_roll,
        last_entry_id=last_entry,
    )
    return Scene(after_roll, gained, lost)


async def endings(tx: Tx, game_id: int) -> AsyncIterator[Stamp]:
    async for page in tx.pages(select(scenes).where(scenes.c.game_id == game_id), scenes.c.id):
        for row in page:
            yield codec.load_stamp(row)
