"""A Storyteller's calls for a roll, and who helps with them."""

from collections.abc import AsyncIterator
from dataclasses import replace

from sqlalchemy import exists, or_, select

from rules import System
from rules.house import load_rules
from storage import codec
from storage.records import Call, Closed, Helper
from storage.schema import calls, helpers, rolls
from storage.transaction import AnyRow, Clause, Tx


def _load(row: AnyRow) -> Call:
    return Call(
        id=row.id,
        game_id=row.game_id,
        stamp=codec.load_stamp(row),
        system=System(row.system),
        pool=row.pool and codec.load_pool(row.pool),
        stakes=codec.load_stakes(row),
        rules=load_rules(row.rules),
        intent=row.intent,
        price=row.price,
        player_id=row.player_id,
        closed=row.closed and Closed(row.closed),
        message_id=row.message_id,
    )


async def add(tx: Tx, call: Call) -> Call:
    call_id = await tx.insert(
        calls,
        **codec.stamp_columns(call.stamp),
        **codec.stakes_columns(call.stakes),
        game_id=call.game_id,
        system=call.system,
        pool=call.pool and codec.dump_pool(call.pool),
        intent=call.intent,
        price=call.price,
        player_id=call.player_id,
        rules=call.rules.snapshot,
    )
    return replace(call, id=call_id)


async def get(tx: Tx, call_id: int) -> Call | None:
    row = await tx.row(select(calls).where(calls.c.id == call_id))
    return _load(row) if row else None


async def set_message(tx: Tx, call: Call, message_id: int | None) -> None:
    if message_id and message_id != call.message_id:
        await tx.update(calls, calls.c.id == call.id, message_id=message_id)


async def count_open(tx: Tx, game_id: int) -> int:
    """Those that someone could still answer."""
    answered = exists().where(rolls.c.call_id == calls.c.id, ~rolls.c.voided)
    waiting = or_(calls.c.player_id.is_(None), ~answered)
    return await tx.count(calls, calls.c.game_id == game_id, calls.c.closed.is_(None), waiting)


async def close(tx: Tx, game_id: int, why: Closed, channel_id: int | None = None) -> int:
    here = [] if channel_id is None else [calls.c.channel_id == channel_id]
    still_open = calls.c.game_id == game_id, calls.c.closed.is_(None)
    return await tx.update(calls, *still_open, *here, closed=why)


async def helpers_of(tx: Tx, call_id: int) -> list[Helper]:
    query = select(helpers).where(helpers.c.call_id == call_id).order_by(helpers.c.id)
    return [Helper(row.user_id, row.name) for row in await tx.rows(query)]


async def add_helper(tx: Tx, call_id: int, helper: Helper) -> None:
    await tx.insert(helpers, call_id=call_id, user_id=helper.user_id, name=helper.name)


async def every(tx: Tx, where: Clause) -> AsyncIterator[Call]:
    async for page in tx.pages(select(calls).where(where), calls.c.id):
        for row in page:
            yield _load(row)


def in_game(tx: Tx, game_id: int) -> AsyncIterator[Call]:
    return every(tx, calls.c.game_id == game_id)
