"""Bringing a database up to this release's schema. A script's name starts with its revision."""

from importlib.resources import files
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from storage.engine.database import Database
from storage.engine.sqlite import Sqlite
from storage.engine.transaction import Tx
from storage.errors import StorageError
from storage.upkeep import backups

SCRIPTS = Path(str(files("migrations")))


async def migrate(database: Database, scripts: Path = SCRIPTS) -> Path | None:
    """Apply what is due, all or nothing. Returns the copy that it first made of a SQLite file."""
    if await is_current(database, scripts):
        return None

    def upgrade(tx: Tx) -> Path | None:
        # Asked again under the lock, since another process may have been quicker.
        revision, copy = revision_of(tx), None
        if revision == _revisions(scripts)[-1]:
            return None
        if revision and isinstance(database, Sqlite):
            copy = backups.before_migration(database.path, revision)
        _upgrade(tx.connection, scripts)
        return copy

    return await database.alter(upgrade)


async def is_current(database: Database, scripts: Path = SCRIPTS) -> bool:
    return is_latest(await database.read(revision_of), scripts)


def is_latest(revision: str | None, scripts: Path = SCRIPTS) -> bool:
    """Raises if it is later than this release knows."""
    known = _revisions(scripts)
    if revision and revision not in known:
        raise StorageError(
            "the database comes from a newer release. Upgrade Tenfold, or restore an older backup"
        )
    return revision == known[-1]


def _revisions(scripts: Path) -> list[str]:
    return sorted(path.name[:4] for path in scripts.glob("versions/[0-9][0-9][0-9][0-9]_*.py"))


def revision_of(tx: Tx) -> str | None:
    if not inspect(tx.connection).has_table("alembic_version"):
        return None
    revision: str | None = tx.value(text("SELECT version_num FROM alembic_version"))
    return revision


def _upgrade(connection: Connection, scripts: Path) -> None:
    # Imported only when there is work for it, which saves a tenth of the bot's memory.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    command.upgrade(config, "head")
