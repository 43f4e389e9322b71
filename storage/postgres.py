"""PostgreSQL, which several processes can share: one advisory lock for each Discord server."""

from sqlalchemy import make_url, text
from sqlalchemy.exc import ArgumentError
from sqlalchemy.ext.asyncio import create_async_engine

from storage.database import PATIENCE, Database, T, Work
from storage.errors import StorageError
from storage.transaction import Tx

# Lock 0 stands for all servers. Each write shares it, so whoever holds it alone excludes them all.
_LOCK_ONE = text("SELECT pg_advisory_xact_lock_shared(0), pg_advisory_xact_lock(:server_id)")
_LOCK_ALL = text("SELECT pg_advisory_xact_lock(0)")


class Postgres(Database):
    """The database on a server. Its work runs on the event loop, which each statement frees."""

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

    async def _read(self, work: Work[T]) -> T:
        async with self._snapshots.connect() as connection:
            return await connection.run_sync(lambda plain: work(Tx(plain)))

    async def _write(self, server_id: int | None, work: Work[T], patient: bool = False) -> T:
        async with self._engine.begin() as connection:
            if patient:
                await connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
            lock = _LOCK_ALL if server_id is None else _LOCK_ONE
            await connection.execute(lock, {"server_id": server_id})
            return await connection.run_sync(lambda plain: work(Tx(plain)))

    async def _alter(self, work: Work[T]) -> T:
        # Another process's migration may take minutes.
        return await self._write(None, work, patient=True)

    async def aclose(self) -> None:
        await self._engine.dispose()
