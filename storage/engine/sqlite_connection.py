"""One connection to SQLite, in a thread of its own.

A trip to that thread costs more than most statements do. So a whole transaction makes one trip.
"""

import asyncio
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar, cast

import aiosqlite
from sqlalchemy import Engine, Table

from storage.engine.transaction import Tx, plain_insert_into

T = TypeVar("T")

_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "fullfsync=ON",  # on macOS, a plain fsync leaves the data in the drive's cache
    "foreign_keys=ON",
    "secure_delete=ON",  # what a user has had deleted must not linger in free pages
)


class SqliteTx(Tx):
    def insert(self, table: Table, /, **values: Any) -> int:
        # RETURNING would cost SQLite a temporary table.
        compiled = self._compiled(plain_insert_into(table), values)
        return cast(int, self.driver.execute(compiled.sql, compiled.in_order(values)).lastrowid)


class SqliteConnection(aiosqlite.Connection):
    """aiosqlite's connection, taught to run a whole function in its thread. Await it to open it."""

    def __init__(self, engine: Engine, *pragmas: str) -> None:
        super().__init__(lambda: self._open(engine, pragmas), iter_chunk_size=64)

    def _open(self, engine: Engine, pragmas: Sequence[str]) -> sqlite3.Connection:
        self._transaction = tx = SqliteTx(engine.connect())
        try:
            # Of two processes that switch a new file to WAL at once, one is refused at once.
            with suppress(sqlite3.OperationalError):
                tx.driver.execute("PRAGMA journal_mode=WAL")
            for pragma in (*_PRAGMAS, *pragmas):
                tx.connection.exec_driver_sql(f"PRAGMA {pragma}").close()
        except BaseException:
            tx.connection.close()
            raise
        return cast(sqlite3.Connection, tx.driver)

    async def _connect(self) -> aiosqlite.Connection:
        try:
            return await super()._connect()
        except Exception:
            # Its thread is stopping, and would print a traceback if the loop closed first.
            await asyncio.to_thread(self._thread.join)
            raise

    async def run(self, work: Callable[[SqliteTx], T]) -> T:
        return cast(T, await self._execute(work, self._transaction))  # type: ignore[no-untyped-call]

    async def close(self) -> None:
        try:
            await self.run(_close)
        finally:
            await super().close()  # a thread left running would keep the process from ending


def _close(tx: SqliteTx) -> None:
    # An interrupt lingers until the next statement, and would cancel the closing checkpoint.
    with suppress(sqlite3.Error):
        tx.driver.execute("SELECT 1").fetchall()
    tx.connection.close()
