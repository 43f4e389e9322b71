"""PostgreSQL, which several processes can share: one advisory lock for each Discord server."""

import logging
import ssl
from functools import partial
from importlib.util import find_spec
from typing import Any

from sqlalchemy import text

from storage.engine import postgres_address
from storage.engine.database import PATIENCE, Database, T, Work
from storage.engine.transaction import Tx
from storage.errors import StorageError

log = logging.getLogger(__name__)

# Lock 0 stands for all servers. Each write shares it, so whoever holds it alone excludes them all.
_LOCK_ONE = text("SELECT pg_advisory_xact_lock_shared(0), pg_advisory_xact_lock(:server_id)")
_LOCK_ALL = text("SELECT pg_advisory_xact_lock(0)")


class Postgres(Database):
    """The database on a server. Its work runs on the event loop, which each statement frees."""

    def __init__(self, url: str) -> None:
        if find_spec("asyncpg") is None:
            raise StorageError('PostgreSQL needs an extra. Install Tenfold again as ".[postgres]"')
        # Imported here, because it brings SQLAlchemy's ORM: memory that a SQLite host can keep.
        from sqlalchemy.ext.asyncio import create_async_engine

        address = postgres_address.parse(url)
        if address.wants_channel_binding:
            log.info("In place of channel binding, PostgreSQL's certificate and name are verified")
        self._engine = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=partial(_connect, address),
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


async def _connect(address: postgres_address.Address) -> Any:
    import asyncpg  # type: ignore[import-untyped]

    try:
        connection = await asyncpg.connect(
            address.dsn,
            ssl=address.tls,
            timeout=address.timeout,
            server_settings={"lock_timeout": f"{PATIENCE}s"},
        )
    except ssl.SSLCertVerificationError as error:
        raise StorageError(_unverified(address, error.verify_message.rstrip("."))) from error
    except ConnectionError as error:
        if "rejected SSL upgrade" not in str(error):  # asyncpg gives it no type or code
            raise
        raise StorageError(
            "PostgreSQL offers no TLS, which sslmode or channel_binding in TENFOLD_DATABASE_URL "
            "asks for. Turn it on at the server, or remove the option"
        ) from error
    except FileNotFoundError as error:
        raise StorageError(
            "a certificate or socket that TENFOLD_DATABASE_URL names does not exist. Check its path"
        ) from error
    except ValueError as error:  # its words may quote the address
        raise StorageError(
            "an option in TENFOLD_DATABASE_URL has a wrong value, or its sslmode verifies the "
            "server and needs sslrootcert=system or sslrootcert=FILE"
        ) from error
    # asyncpg has no keepalive options, and no public way to its socket.
    address.tune(connection._transport.get_extra_info("socket"))
    return connection


def _unverified(address: postgres_address.Address, reason: str) -> str:
    words = (
        f"PostgreSQL's certificate could not be verified ({reason}). Add sslrootcert=FILE to "
        "TENFOLD_DATABASE_URL, naming your provider's root certificate"
    )
    if address.wants_channel_binding:
        words += ". Tenfold verifies it in place of channel_binding=require, which its driver lacks"
    return words
