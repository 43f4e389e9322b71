"""SQLite: many readers, and one writer whose waiting transactions share a commit."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, event
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from storage.database import PATIENCE, Database
from storage.errors import DATABASE_ERRORS, StorageError, explain
from storage.sqlite_tx import SqliteTx
from storage.transaction import Tx

_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "foreign_keys=ON",
    "secure_delete=ON",  # what a user has had deleted must not linger in free pages
)


def _engine(path: Path, **pool: Any) -> AsyncEngine:
    engine = create_async_engine(
        URL.create("sqlite+aiosqlite", database=str(path)),
        connect_args={"timeout": PATIENCE},
        hide_parameters=True,
        **pool,
    )

    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        # Of two processes that switch a new file to WAL at once, one is refused without waiting.
        with suppress(sqlite3.OperationalError):
            connection.execute("PRAGMA journal_mode=WAL")
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    return engine


class _Batch:
    """One SQLite transaction, in which several of ours take turns, each in a savepoint."""

    def __init__(self, tx: SqliteTx, turn: asyncio.Lock) -> None:
        self.tx, self.connection = tx, tx.connection
        self.open = True
        self.failure: Exception | None = None
        # The lock is first come, first served, so the commit follows all who are waiting now.
        self.ended = asyncio.create_task(self._commit_in(turn))

    async def _commit_in(self, turn: asyncio.Lock) -> None:
        async with turn:
            if self.open:
                try:
                    await self.tx.sql("COMMIT")
                except Exception as error:
                    await self._abandon(error)
                else:
                    self.open = False
                    await self.connection.close()

    async def undo_turn(self, cause: BaseException) -> None:
        try:
            await self.tx.sql("ROLLBACK TO turn")
        except Exception:
            # After a full disk, for one, SQLite has already dropped the whole transaction.
            await self._abandon(cause)

    async def _abandon(self, cause: BaseException) -> None:
        self.open, self.failure = False, explain(cause)
        with suppress(*DATABASE_ERRORS):
            await self.connection.invalidate()  # closing the file rolls back whatever is left
            await self.connection.close()


class Sqlite(Database):
    def __init__(self, path: Path) -> None:
        self.path = path
        self._readers = _engine(path, pool_size=2, max_overflow=4)
        self._writer = _engine(path, pool_size=1, max_overflow=0)
        self._turn = asyncio.Lock()
        self._batch: _Batch | None = None

    @asynccontextmanager
    async def _read(self) -> AsyncIterator[Tx]:
        async with self._readers.connect() as connection:
            tx = await SqliteTx.on(connection)
            await tx.sql("BEGIN")
            yield tx

    @asynccontextmanager
    async def _write(self, server_id: int | None) -> AsyncIterator[Tx]:
        queued = time.monotonic()
        failure: Exception | None = None
        async with self._turn:
            batch = await self._open_batch(waited=time.monotonic() - queued)
            await batch.tx.sql("SAVEPOINT turn")
            try:
                yield batch.tx
            except BaseException as error:
                await batch.undo_turn(error)
                if not isinstance(error, Exception):
                    raise
                failure = error
        # A refusal waits too, since it may rest on what an earlier turn has not committed yet.
        await asyncio.shield(batch.ended)
        if failure := batch.failure or failure:
            raise failure

    async def _open_batch(self, waited: float) -> _Batch:
        if self._batch and self._batch.open:
            return self._batch
        if waited > PATIENCE:  # or a long queue would wait out a stuck lock once each
            raise StorageError("the database stayed busy for too long. Check what else uses it")
        connection = await self._writer.connect()
        try:
            tx = await SqliteTx.on(connection)
            await tx.sql("BEGIN IMMEDIATE")
        except BaseException:
            await connection.close()
            raise
        self._batch = _Batch(tx, self._turn)
        return self._batch

    @asynccontextmanager
    async def _alter(self) -> AsyncIterator[Tx]:
        async with self._turn, self._writer.connect() as connection:
            # SQLite alters a table by copying it, and dropping the old one must not cascade.
            await connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
            try:
                await connection.exec_driver_sql("BEGIN IMMEDIATE")
                yield Tx(connection)
                if (await connection.exec_driver_sql("PRAGMA foreign_key_check")).first():
                    raise StorageError("a migration would break a link, and was undone. Report it")
                await connection.commit()
            finally:
                await connection.invalidate()  # the next writer gets foreign keys again

    async def aclose(self) -> None:
        async with self._turn:
            await self._readers.dispose()
            await self._writer.dispose()
