"""SQLite: several readers, and one writer for all servers."""

import asyncio
import sqlite3
from contextlib import suppress
from functools import partial
from pathlib import Path

from sqlalchemy import URL, NullPool, create_engine

from storage.engine.database import PATIENCE, Database, T, Work
from storage.engine.sqlite_connection import SqliteConnection
from storage.engine.transaction import Tx
from storage.errors import StorageError

READERS = 6


class Sqlite(Database):
    """The database in one file. Connections open when they are first needed."""

    def __init__(self, path: Path) -> None:
        super().__init__(sqlite3.Error)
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

    def __reduce__(self) -> tuple[object, ...]:
        return Sqlite, (self.path,)

    def _lock_for(self, server_id: int | None) -> None:
        return None

    async def _read(self, work: Work[T]) -> T:
        async with self._may_read:
            if self._idle_readers:
                reader = self._idle_readers.pop()
            else:
                reader = SqliteConnection(self._engine, "query_only=ON")
                await reader
                self._readers.append(reader)
            try:
                return await reader.run(partial(_transact, "BEGIN", work))
            finally:
                if reader in self._readers:  # unless it was closed meanwhile
                    self._idle_readers.append(reader)

    async def _write(self, lock: int | None, work: Work[None]) -> None:
        if self._writer is None:
            # Or the savepoints of a shared commit would spill into a temporary file.
            writer = SqliteConnection(self._engine, "temp_store=MEMORY")
            await writer
            self._writer = writer
        await self._writer.run(partial(_transact, "BEGIN IMMEDIATE", work))

    async def _alter(self, work: Work[T]) -> T:
        # SQLite alters a table by copying it, and dropping the old one must not cascade.
        connection = SqliteConnection(self._engine, "foreign_keys=OFF")
        async with connection:
            return await connection.run(
                partial(_transact, "BEGIN IMMEDIATE", partial(_alter, work))
            )

    async def aclose(self) -> None:
        if self._writing:
            await asyncio.wait(self._writing.values())
        readers, self._readers, self._idle_readers = self._readers, [], []
        for reader in readers:
            await reader.interrupt()  # an export may have minutes to go
            await reader.close()
        if writer := self._writer:
            self._writer = None
            await writer.close()


def _transact(begin: str, work: Work[T], tx: Tx) -> T:
    tx.driver.execute(begin)
    try:
        result = work(tx)
        tx.driver.execute("COMMIT")
    except BaseException:
        with suppress(sqlite3.Error):  # after a full disk, SQLite has rolled back by itself
            tx.driver.execute("ROLLBACK")
        raise
    return result


def _alter(work: Work[T], tx: Tx) -> T:
    result = work(tx)
    if tx.driver.execute("PRAGMA foreign_key_check").fetchone():
        raise StorageError("a migration would break a link, and was undone. Report it")
    return result
