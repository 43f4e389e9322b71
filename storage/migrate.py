"""Bringing a database up to this release's schema."""

import asyncio
import logging
from importlib.resources import files
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from storage import backups
from storage.database import Database
from storage.errors import StorageError
from storage.sqlite import Sqlite

log = logging.getLogger(__name__)

SCRIPTS = Path(str(files("migrations")))


async def migrate(database: Database, scripts: Path = SCRIPTS) -> None:
    """Apply what is due, all or nothing. A SQLite file that holds data is copied first."""
    if await is_current(database, scripts):
        return
    async with database.alter() as tx:
        # Asked again under the lock: another process may have been quicker.
        revision = await tx.connection.run_sync(_revision)
        if revision and isinstance(database, Sqlite):
            copy = await asyncio.to_thread(backups.before_migration, database.path, revision)
            log.info("Copied the database to %s before migrating it", copy)
        await tx.connection.run_sync(_upgrade, scripts)


async def is_current(database: Database, scripts: Path = SCRIPTS) -> bool:
    async with database.read() as tx:
        revision = await tx.connection.run_sync(_revision)
    known = [script.revision for script in ScriptDirectory(str(scripts)).walk_revisions()]
    if revision and revision not in known:
        raise StorageError(
            "the database comes from a newer release. Upgrade Tenfold, or restore an older backup"
        )
    return revision == known[0]


def _revision(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def _upgrade(connection: Connection, scripts: Path) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    command.upgrade(config, "head")
