"""One connection to SQLite, in a thread of its own.

A trip to that thread costs more than most statements do. So a whole transaction makes one trip.
"""

import asyncio
import sqlite3
from collections import namedtuple
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar, cast

import aiosqlite
from sqlalchemy import ClauseElement, Connection, Engine, Executable, Table
from sqlalchemy.dialects import sqlite
from sqlalchemy.sql.compiler import SQLCompiler

from storage.engine.transaction import AnyRow, Prepared, Tx, plain_insert_into

T = TypeVar("T")

# By position, because the driver gives up the interpreter's lock once for each named value.
_DIALECT = sqlite.dialect(paramstyle="qmark")
_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "fullfsync=ON",  # on macOS, a plain fsync leaves the data in the drive's cache
    "foreign_keys=ON",
    "secure_delete=ON",  # what a user has had deleted must not linger in free pages
)


@dataclass(frozen=True)
class _Compiled:
    sql: str
    order: Sequence[str]
    constants: dict[str, Any]
    """The values that are a part of the statement itself."""
    row: Callable[[Any], Any]
    converters: list[tuple[int, Callable[[Any], Any]]]

    def in_order(self, values: dict[str, Any]) -> list[Any]:
        values = self.constants | values
        return [values[name] for name in self.order]


@lru_cache(maxsize=256)
def _compile(prepared: Prepared, names: tuple[str, ...]) -> _Compiled:
    statement = cast(ClauseElement, prepared.statement)
    compiled = cast(SQLCompiler, statement.compile(dialect=_DIALECT, column_keys=list(names)))
    columns = getattr(statement, "exported_columns", {})
    converters = [column.type.result_processor(_DIALECT, None) for column in columns.values()]
    return _Compiled(
        str(compiled),
        compiled.positiontup or (),
        {name: value for name, value in compiled.params.items() if name not in names},
        namedtuple("PreparedRow", columns.keys())._make,  # type: ignore[attr-defined]
        [(place, convert) for place, convert in enumerate(converters) if convert],
    )


class SqliteTx(Tx):
    """Runs a `Prepared` statement straight on the driver, which is several times quicker.

    Values go in as they are, so a column may have no default or type that only SQLAlchemy knows.
    A test holds the schema to that.
    """

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.driver = cast(sqlite3.Connection, connection.connection.driver_connection)

    def rows(self, statement: Executable | Prepared, /, **values: Any) -> Sequence[AnyRow]:
        if not isinstance(statement, Prepared):
            return super().rows(statement, **values)
        compiled = _compile(statement, tuple(values))
        rows = list(map(list, self.driver.execute(compiled.sql, compiled.in_order(values))))
        for row in rows:
            for place, convert in compiled.converters:
                row[place] = convert(row[place])
        return list(map(compiled.row, rows))

    def insert(self, table: Table, /, **values: Any) -> int:
        # RETURNING would cost SQLite a temporary table.
        compiled = _compile(plain_insert_into(table), tuple(values))
        return cast(int, self.driver.execute(compiled.sql, compiled.in_order(values)).lastrowid)

    def run_for_each(self, prepared: Prepared, values: Sequence[dict[str, Any]]) -> None:
        if values:
            compiled = _compile(prepared, tuple(values[0]))
            self.driver.executemany(compiled.sql, map(compiled.in_order, values))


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
        return tx.driver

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
