"""Willpower and banks. Only this module moves a balance, and always together with its entry."""

from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any

from sqlalchemy import Table, bindparam, or_, select

from rules import Sheet
from rules.sheet import willpower_after
from storage import codec
from storage.records import Cause, Character, Entry, Game, Stamp
from storage.schema import bank_entries, characters, games, rolls, willpower_entries
from storage.transaction import AnyRow, Clause, Query, Tx

_MOVE_BANK = (
    games.update()
    .where(games.c.id == bindparam("game"))
    .values(bank=games.c.bank + bindparam("amount"))
    .returning(games.c.bank)
)
_MOVE_WILLPOWER = (
    characters.update()
    .where(characters.c.id == bindparam("character"))
    .values(willpower=characters.c.willpower + bindparam("amount"))
    .returning(characters.c.willpower)
)


async def _enter(tx: Tx, ledger: Table, entry: Entry, **account: Any) -> None:
    if entry.amount:
        await tx.insert(
            ledger,
            **account,
            **codec.stamp_columns(entry.stamp),
            game_id=entry.game_id,
            amount=entry.amount,
            cause=entry.cause,
            reason=entry.reason,
            roll_id=entry.roll_id,
        )


async def move_bank(tx: Tx, game: Game, entry: Entry) -> Game:
    await _enter(tx, bank_entries, replace(entry, game_id=game.id))
    [[bank]] = await tx.tuples(_MOVE_BANK, game=game.id, amount=entry.amount)
    return replace(game, bank=bank)


async def move_willpower(tx: Tx, character: Character, entry: Entry) -> Character:
    await _enter(tx, willpower_entries, entry, character_id=character.id)
    [[willpower]] = await tx.tuples(_MOVE_WILLPOWER, character=character.id, amount=entry.amount)
    return replace(character, willpower=willpower)


async def save_sheet(
    tx: Tx, character: Character, sheet: Sheet, game_id: int | None, stamp: Stamp
) -> Character:
    """Store a sheet, and move Willpower along with its maximum."""
    willpower = willpower_after(character.willpower, character.max_willpower, sheet.max_willpower)
    entry = Entry(game_id, stamp, willpower - character.willpower, Cause.SHEET)
    await _enter(tx, willpower_entries, entry, character_id=character.id)
    await tx.update(
        characters,
        characters.c.id == character.id,
        sheet=codec.dump_sheet(sheet),
        willpower=willpower,
        max_willpower=sheet.max_willpower,
    )
    return replace(character, sheet=sheet, willpower=willpower)


def _entries(ledger: Table, *where: Clause) -> Query:
    return select(ledger, rolls.c.secret).select_from(ledger.outerjoin(rolls)).where(*where)


def _load(row: AnyRow) -> Entry:
    return Entry(
        row.game_id,
        codec.load_stamp(row),
        row.amount,
        Cause(row.cause),
        row.reason,
        row.roll_id,
        row.id,
        getattr(row, "character_id", None),
        bool(row.secret),
    )


async def _latest(tx: Tx, ledger: Table, account: Clause, most: int) -> list[Entry]:
    query = _entries(ledger, account).order_by(ledger.c.id.desc()).limit(most)
    return [_load(row) for row in await tx.rows(query)]


async def latest_in_bank(tx: Tx, game_id: int, most: int) -> list[Entry]:
    return await _latest(tx, bank_entries, bank_entries.c.game_id == game_id, most)


async def latest_of_character(tx: Tx, character_id: int, most: int) -> list[Entry]:
    theirs = willpower_entries.c.character_id == character_id
    return await _latest(tx, willpower_entries, theirs, most)


async def banked_for(tx: Tx, roll_id: int) -> int:
    return await tx.total(bank_entries.c.amount, bank_entries.c.roll_id == roll_id)


async def paid_for(tx: Tx, roll_id: int) -> int:
    return -await tx.total(willpower_entries.c.amount, willpower_entries.c.roll_id == roll_id)


async def every(tx: Tx, ledger: Table, where: Clause) -> AsyncIterator[Entry]:
    async for page in tx.pages(_entries(ledger, where), ledger.c.id):
        for row in page:
            yield _load(row)


def bank_of(tx: Tx, game_id: int) -> AsyncIterator[Entry]:
    return every(tx, bank_entries, bank_entries.c.game_id == game_id)


def willpower_around(tx: Tx, game_id: int) -> AsyncIterator[Entry]:
    """What happened in this game, and whatever else its roster's balances rest on."""
    roster = select(characters.c.id).where(characters.c.home_id == game_id)
    entries = willpower_entries.c
    related = or_(entries.game_id == game_id, entries.character_id.in_(roster))
    return every(tx, willpower_entries, related)
