"""Copying a SQLite database into PostgreSQL."""

from sqlalchemy import select, text

from storage.errors import StorageError
from storage.postgres import Postgres
from storage.schema import memos, metadata
from storage.sqlite import Sqlite

_TABLES = [table for table in metadata.sorted_tables if table is not memos]
_SET_LAST_ID = text("SELECT setval(pg_get_serial_sequence(:name, 'id'), :last)")


async def transfer(source: Sqlite, target: Postgres) -> int:
    """Copy every row or none, and return how many. Both must be at this release's schema."""
    copied = 0
    async with source.read() as old, target.write(None) as new:
        for table in _TABLES:
            if await new.count(table):
                raise StorageError("the PostgreSQL database already holds data. Use an empty one")
        for table in _TABLES:
            rows = await old.connection.stream(select(table))
            async for page in rows.mappings().partitions(1000):
                await new.run_for_each(table.insert(), [dict(row) for row in page])
                copied += len(page)
        # The counters, not the highest ids: those of deleted rows must not be reused either.
        for name, last in await old.rows(text("SELECT name, seq FROM sqlite_sequence")):
            if last:
                await new.value(_SET_LAST_ID, name=name, last=last)
    return copied
