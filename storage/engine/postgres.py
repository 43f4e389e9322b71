"""PostgreSQL, which several processes can share: one advisory lock for each Discord server."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from sqlalchemy import create_engine

from storage.engine.database import PATIENCE, Database, T, Work
from storage.engine.transaction import Tx
from storage.errors import StorageError

CONNECTIONS = 20

# Lock 0 stands for all servers. Each write shares it, so whoever holds it alone excludes them all.
_LOCK_ONE = "SELECT pg_advisory_xact_lock_shared(0), pg_advisory_xact_lock({:d})"
_LOCK_ALL = "SELECT pg_advisory_xact_lock(0)"


class Postgres(Database):
    """The database on a server. Connections open when they are first needed."""

    def __init__(self, url: str) -> None:
        try:
            import psycopg

            from storage.engine.postgres_address import Address
        except ImportError:
            raise StorageError(
                'PostgreSQL needs an extra. Install Tenfold again as ".[postgres]"'
            ) from None
        super().__init__(psycopg.Error)
        self._url = url
        self._engine = create_engine(
            "postgresql+psycopg://",
            creator=Address(url).connect,
            isolation_level="AUTOCOMMIT",  # transactions begin and end here, in so many words
            hide_parameters=True,
            pool_size=CONNECTIONS,
            pool_use_lifo=True,
            use_native_hstore=False,
        )
        self._threads = ThreadPoolExecutor(CONNECTIONS, "postgres")
        self._running: set[Tx] = set()
        self._closed = False

    def __reduce__(self) -> tuple[object, ...]:
        return Postgres, (self._url,)

    def _lock_for(self, server_id: int | None) -> int | None:
        return server_id

    async def _read(self, work: Work[T]) -> T:
        begin = f"BEGIN ISOLATION LEVEL REPEATABLE READ; SET LOCAL lock_timeout = '{PATIENCE}s'"
        return await self._run(begin, work)

    async def _write(self, lock: int | None, work: Work[None]) -> None:
        take_lock = _LOCK_ALL if lock is None else _LOCK_ONE.format(lock)
        await self._run(f"BEGIN; SET LOCAL lock_timeout = '{PATIENCE}s'; {take_lock}", work)

    async def _alter(self, work: Work[T]) -> T:
        # Another process's migration may take minutes.
        return await self._run(f"BEGIN; SET LOCAL lock_timeout = 0; {_LOCK_ALL}", work)

    async def _run(self, begin: str, work: Work[T]) -> T:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._threads, self._transact, begin, work)

    def _transact(self, begin: str, work: Work[T], may_retry: bool = True) -> T:
        with self._engine.connect() as connection:  # leaving it rolls back
            tx, begun = Tx(connection), False
            self._running.add(tx)
            try:
                if self._closed:
                    raise StorageError("the database is closed")
                tx.driver.execute(begin, prepare=False)
                begun = True
                result = work(tx)
                tx.driver.commit()
                return result
            except self._errors:
                if begun or not may_retry or not tx.driver.closed:
                    raise
            finally:
                self._running.remove(tx)
                if tx.driver.closed:
                    connection.invalidate()
        # The server has dropped its idle connections. Its restart should cost no one a roll.
        self._engine.dispose()
        return self._transact(begin, work, may_retry=False)

    async def aclose(self) -> None:
        if self._writing:
            await asyncio.wait(self._writing.values(), timeout=PATIENCE)
        self._closed = True
        # An export may have minutes to go, or the server may hang, and a thread has no cancel.
        for tx in self._running.copy():
            with (
                suppress(*self._errors),
                socket.fromfd(tx.driver.fileno(), socket.AF_INET, socket.SOCK_STREAM) as line,
            ):
                line.shutdown(socket.SHUT_RDWR)
        await asyncio.to_thread(self._threads.shutdown, cancel_futures=True)
        self._engine.dispose()
