"""Scratch databases: SQLite files, or PostgreSQL when TENFOLD_TEST_POSTGRES names a server."""

import os
import secrets
from contextlib import asynccontextmanager

import asyncpg
import pytest
from sqlalchemy import make_url, select

from storage.postgres import Postgres
from storage.schema import interactions, memos, metadata
from storage.sqlite import Sqlite

POSTGRES = os.environ.get("TENFOLD_TEST_POSTGRES")

needs_postgres = pytest.mark.skipif(not POSTGRES, reason="needs PostgreSQL (make test-postgres)")
sqlite_only = pytest.mark.skipif(bool(POSTGRES), reason="about the SQLite file")


@asynccontextmanager
async def scratch_url():
    """The address of a new, empty PostgreSQL database, or None when testing SQLite."""
    if not POSTGRES:
        yield None
        return
    name = f"tenfold_test_{secrets.token_hex(6)}"
    admin = await asyncpg.connect(POSTGRES)
    await admin.execute(f"CREATE DATABASE {name}")
    try:
        yield make_url(POSTGRES).set(database=name).render_as_string(hide_password=False)
    finally:
        await admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
        await admin.close()


def connect(url, folder):
    return Postgres(url) if url else Sqlite(folder / "tenfold.db")


async def contents(database):
    """Every row that a table could notice."""
    async with database.read() as tx:
        return {
            table.name: [
                row._asdict() for row in await tx.rows(select(table).order_by(*table.primary_key))
            ]
            for table in metadata.sorted_tables
            if table not in (interactions, memos)
        }


async def put_back(database, rows):
    """Return a database to what `contents` gave."""
    async with database.write(None) as tx:
        for name in reversed(rows):
            await tx.delete(metadata.tables[name])
        for name in rows:
            await tx.run_for_each(metadata.tables[name].insert(), rows[name])
