"""A quicker route to SQLite for the statements that every roll runs.

aiosqlite works in a thread, and SQLAlchemy's adapter waits for that thread three or four times a
statement. Those waits were most of a roll's time. Here SQLAlchemy still writes the SQL, once, and
aiosqlite runs it in a single trip.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Self, cast

import aiosqlite
from sqlalchemy import ClauseElement, Executable
from sqlalchemy.dialects import sqlite
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.transaction import Tx

_DIALECT = sqlite.dialect(paramstyle="named")


@lru_cache(maxsize=64)
def _compiled(statement: ClauseElement, names: tuple[str, ...]) -> tuple[str, dict[str, Any]]:
    """The SQL, and the values that are a part of the statement itself."""
    compiled = statement.compile(dialect=_DIALECT, column_keys=list(names))
    return str(compiled), dict(compiled.params)


class SqliteTx(Tx):
    def __init__(self, connection: AsyncConnection, driver: aiosqlite.Connection) -> None:
        super().__init__(connection)
        self._driver = driver

    @classmethod
    async def on(cls, connection: AsyncConnection) -> Self:
        driver = (await connection.get_raw_connection()).driver_connection
        return cls(connection, cast(aiosqlite.Connection, driver))

    async def sql(self, text: str) -> None:
        await self._driver.execute_fetchall(text)

    async def tuples(self, statement: Executable, **values: Any) -> Sequence[Sequence[Any]]:
        text, own = _compiled(statement, tuple(values))
        return list(await self._driver.execute_fetchall(text, own | values))
