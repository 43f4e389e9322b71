"""SQLite: several readers, and one writer whose waiting transactions share a commit."""

import asyncio
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, NullPool, create_engine

from storage.engine.database import PATIENCE, Database, T, Work
from storage.engine.sqlite_connection import SqliteConnection, SqliteTx
from storage.errors import StorageError

READERS = 6


@dataclass
class _Write:
    """A transaction that waits for the writer, and then what came of it."""

    work: Work[Any]
    done: asyncio.Future[Any] = field(default_factory=asyncio.Future)
    result: Any = None
    error: Exception | None = None


class Sqlite(Database):
    """The database in one file. Connections open when they are first needed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": PATIENCE},
            isolation_level="AUTOCOMMIT",  # transactions begin and end here, in so many words
            poolclass=NullPool,
            hide_parameters=True,
        )
        self._may_read = asyncio.Semaphore(READERS)
        self._readers: list[SqliteConnection] = []
        self._idle_readers: list[SqliteConnection] = []
        self._writer: SqliteConnection | None = None
        self._waiting: list[_Write] = []
        self._writing: asyncio.Task[None] | None = None

    async def _read(self, work: Work[T]) -> T:
        async with self._may_read:
            if self._idle_readers:
                reader = self._idle_readers.pop()
            else:
                reader = SqliteConnection(self._engine, "query_only=ON")
                await reader
                self._readers.append(reader)
            try:
                return await reader.run(partial(_read, work))
            finally:
                if reader in self._readers:  # unless it was closed meanwhile
                    self._idle_readers.append(reader)

    async def _write(self, server_id: int | None, work: Work[T]) -> T:
        write = _Write(work)
        self._waiting.append(write)
        if self._writing is None:
            self._writing = asyncio.create_task(self._write_all())
        result: T = await write.done
        return result

    async def _write_all(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            failure = None
            try:
                if self._writer is None:
                    writer = SqliteConnection(self._engine)
                    await writer
                    self._writer = writer
                await self._writer.run(partial(_commit, batch))
            except Exception as error:
                failure = error  # refusals fail too: they may rest on what was not committed
            for write in batch:
                if write.done.cancelled():
                    continue
                if raised := failure or write.error:
                    write.done.set_exception(raised)
                else:
                    write.done.set_result(write.result)
        self._writing = None

    async def _alter(self, work: Work[T]) -> T:
        # SQLite alters a table by copying it, and dropping the old one must not cascade.
        connection = SqliteConnection(self._engine, "foreign_keys=OFF")
        async with connection:
            return await connection.run(partial(_alter, work))

    async def aclose(self) -> None:
        if self._writing:
            await asyncio.shield(self._writing)
        readers, self._readers, self._idle_readers = self._readers, [], []
        for reader in readers:
            await reader.interrupt()  # an export may have minutes to go
            await reader.close()
        if writer := self._writer:
            self._writer = None
            await writer.close()


@contextmanager
def _transaction(tx: SqliteTx, begin: str) -> Iterator[None]:
    tx.driver.execute(begin)
    try:
        yield
        tx.driver.execute("COMMIT")
    except BaseException:
        with suppress(sqlite3.Error):  # after a full disk, SQLite has rolled back by itself
            tx.driver.execute("ROLLBACK")
        raise


def _read(work: Work[T], tx: SqliteTx) -> T:
    with _transaction(tx, "BEGIN"):
        return work(tx)


def _commit(batch: list[_Write], tx: SqliteTx) -> None:
    """Each write has a savepoint, so that one which fails undoes no other.

    ROLLBACK TO finds the newest savepoint of that name, and COMMIT releases them all.
    """
    with _transaction(tx, "BEGIN IMMEDIATE"):
        for write in batch:
            tx.driver.execute("SAVEPOINT write")
            try:
                write.result = write.work(tx)
            except Exception as error:
                if not tx.driver.in_transaction:
                    raise
                write.error = error
                tx.driver.execute("ROLLBACK TO write")


def _alter(work: Work[T], tx: SqliteTx) -> T:
    with _transaction(tx, "BEGIN IMMEDIATE"):
        result = work(tx)
        if tx.driver.execute("PRAGMA foreign_key_check").fetchone():
            raise StorageError("a migration would break a link, and was undone. Report it")
        return result
