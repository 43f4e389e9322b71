"""Everything that is stored about one user, on every server: finding it and forgetting it."""

from collections.abc import AsyncIterator, Callable

from sqlalchemy import and_, bindparam, or_, select

from rules import Pool, Term
from storage import calls, characters, codec, games, ledgers, rulings, schema
from storage.records import Call, Closed, Entry, Game, Ruling
from storage.schema import bank_entries, helpers, rolls, scenes, storytellers, willpower_entries
from storage.transaction import Clause, Tx

_SET_POOL = rolls.update().where(rolls.c.id == bindparam("roll"))


async def games_run(tx: Tx, user_id: int) -> list[Game]:
    query = select(schema.games).join(storytellers).where(storytellers.c.user_id == user_id)
    return [games.load(row) for row in await tx.rows(query)]


def bank_entries_by(tx: Tx, user_id: int) -> AsyncIterator[Entry]:
    return ledgers.every(tx, bank_entries, bank_entries.c.user_id == user_id)


def willpower_entries_of(tx: Tx, user_id: int) -> AsyncIterator[Entry]:
    """The entries that they made, and all those of their characters."""
    theirs = select(schema.characters.c.id).where(schema.characters.c.user_id == user_id)
    entries = willpower_entries.c
    related = or_(entries.user_id == user_id, entries.character_id.in_(theirs))
    return ledgers.every(tx, willpower_entries, related)


def calls_by(tx: Tx, user_id: int) -> AsyncIterator[Call]:
    return calls.every(tx, schema.calls.c.user_id == user_id)


def rulings_by(tx: Tx, user_id: int) -> AsyncIterator[Ruling]:
    return rulings.every(tx, schema.rulings.c.user_id == user_id)


async def help_given(tx: Tx, user_id: int) -> list[tuple[int, str | None]]:
    """Each call that they helped with, and under which name."""
    query = select(helpers.c.call_id, helpers.c.name).where(helpers.c.user_id == user_id)
    return [(call_id, name) for call_id, name in await tx.rows(query)]


async def forget(tx: Tx, user_id: int) -> None:
    """Delete their characters, seats and texts, and blank their id. Amounts stay, so sums hold."""
    for character in await characters.owned(tx, user_id, None):
        await characters.delete(tx, character.id)
    await tx.delete(storytellers, storytellers.c.user_id == user_id)
    await _forget_calls(tx, user_id)

    theirs = rolls.c.user_id == user_id
    await tx.delete(rolls, theirs, rolls.c.game_id.is_(None))  # no game's records need these
    await _blank_roll_texts(tx, theirs, _size_alone)
    await tx.update(
        rolls,
        theirs,
        user_id=None,
        character_name=None,
        talents=codec.dump_talents([]),
        message_id=None,
        closed=Closed.DELETED,
        open_complications=0,
    )
    for table, texts in (
        (bank_entries, ["reason"]),
        (willpower_entries, ["reason"]),
        (schema.rulings, ["text"]),
        (helpers, ["name"]),
        (scenes, []),
    ):
        await tx.update(table, table.c.user_id == user_id, user_id=None, **dict.fromkeys(texts))


async def _forget_calls(tx: Tx, user_id: int) -> None:
    table = schema.calls
    theirs = table.c.user_id == user_id
    # The answers to a call hold copies of its text.
    answers = rolls.c.call_id.in_(select(table.c.id).where(theirs))
    await _blank_roll_texts(tx, and_(rolls.c.call_id.is_not(None), answers), Pool.without_free_text)
    closed = {"closed": Closed.DELETED, "message_id": None}
    await tx.update(table, theirs, user_id=None, intent=None, price=None, pool=None, **closed)
    await tx.update(table, table.c.player_id == user_id, player_id=None, **closed)


async def _blank_roll_texts(tx: Tx, where: Clause, keep: Callable[[Pool], Pool]) -> None:
    async for page in tx.pages(select(rolls.c.id, rolls.c.pool).where(where), rolls.c.id):
        pools = {roll_id: codec.dump_pool(keep(codec.load_pool(pool))) for roll_id, pool in page}
        blanks = [{"roll": n, "pool": p, "intent": None, "price": None} for n, p in pools.items()]
        await tx.run_for_each(_SET_POOL, blanks)


def _size_alone(pool: Pool) -> Pool:
    """The names of their Skills are their text too."""
    return Pool((Term(abs(pool.size), sign=-1 if pool.size < 0 else 1),))
