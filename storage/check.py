"""Is the database whole, and does every balance equal its ledger?"""

from sqlalchemy import func, select, text

from storage.database import Database
from storage.errors import DAMAGED, StorageError
from storage.schema import bank_entries, characters, games, willpower_entries
from storage.sqlite import Sqlite

_BALANCES = (
    ("The bank of game", games.c.bank, bank_entries.c.game_id),
    ("The Willpower of character", characters.c.willpower, willpower_entries.c.character_id),
)


async def refuse_if_damaged(database: Database) -> None:
    """Quick enough for every start. Playing on in a damaged file would only lose more."""
    if isinstance(database, Sqlite):
        async with database.read() as tx:
            if await tx.value(text("PRAGMA quick_check(1)")) != "ok":
                raise StorageError(DAMAGED)


async def find_faults(database: Database) -> list[str]:
    faults = []
    async with database.read() as tx:
        if isinstance(database, Sqlite):
            report = [line for (line,) in await tx.rows(text("PRAGMA integrity_check"))]
            faults += [f"The file is damaged: {line}" for line in report if line != "ok"]
            for table, row, parent, _ in await tx.rows(text("PRAGMA foreign_key_check")):
                faults.append(f"Row {row} of {table} refers to a missing row of {parent}.")
        for what, balance, account in _BALANCES:
            owner = balance.table.c.id
            total = func.coalesce(func.sum(account.table.c.amount), 0)
            ledger = select(total).where(account == owner).scalar_subquery()
            wrong = await tx.rows(select(owner, balance, ledger).where(balance != ledger))
            faults += [
                f"{what} {n} is {has}, but its ledger sums to {due}." for n, has, due in wrong
            ]
    return faults
