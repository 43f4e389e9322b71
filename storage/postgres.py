"""PostgreSQL, which several processes can share: one advisory lock for each Discord server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlalchemy import make_url, text
from sqlalchemy.exc import ArgumentError
from sqlalchemy.ext.asyncio import create_async_engine

from storage.database import PATIENCE, Database, Transaction
from storage.errors import StorageError
from storage.transaction import Tx

# Lock 0 stands for all servers. Each write shares it, so whoever holds it alone excludes them all.
_LOCK_ONE = text("SELECT pg_advisory_xact_lock_shared(0), pg_advisory_xact_lock(:server_id)")
_LOCK_ALL = text("SELECT pg_advisory_xact_lock(0)")


class Postgres(Database):
    def __init__(self, url: str) -> None:
        try:
            import asyncpg  # type: ignore[import-untyped]
        except ImportError:
            raise StorageError(
                "PostgreSQL needs an extra. Install it with: pip install '.[postgres]'"
            ) from None
        try:
            parsed = make_url(url)
        except (ArgumentError, ValueError):
            parsed = None
        if parsed is None or parsed.get_backend_name() not in ("postgresql", "postgres"):
            raise StorageError(
                "TENFOLD_DATABASE_URL must look like postgresql://user:password@host/database"
            )
        # asyncpg reads the address itself, so options such as sslmode work as they do for psql.
        address = parsed.set(drivername="postgresql").render_as_string(hide_password=False)
        settings = {"lock_timeout": f"{PATIENCE}s"}
        self._engine = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=lambda: asyncpg.connect(
                address, timeout=PATIENCE, server_settings=settings
            ),
            hide_parameters=True,
            pool_size=10,
            pool_pre_ping=True,  # a restart of the server then costs no one a roll
        )
        self._snapshots = self._engine.execution_options(isolation_level="REPEATABLE READ")

    @asynccontextmanager
    async def _read(self) -> AsyncIterator[Tx]:
        async with self._snapshots.connect() as connection:
            yield Tx(connection)

    @asynccontextmanager
    async def _write(self, server_id: int | None, patient: bool = False) -> AsyncIterator[Tx]:
        async with self._engine.begin() as connection:
            if patient:
                await connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
            lock = _LOCK_ALL if server_id is None else _LOCK_ONE
            await connection.execute(lock, {"server_id": server_id})
            yield Tx(connection)

    def _alter(self) -> Transaction:
        return self._write(None, patient=True)  # another process's migration may take minutes

    async def aclose(self) -> None:
        await self._engine.dispose()
