"""Opening the configured database, and the command-line verbs that work on it."""

import secrets
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

from bot.service.migrating import migrate_in_a_worker
from bot.settings import Settings, StartError
from storage.engine.database import Database
from storage.engine.postgres import Postgres
from storage.engine.sqlite import Sqlite
from storage.upkeep import backups
from storage.upkeep.check import find_faults, refuse_if_damaged, require_sqlite
from storage.upkeep.migrate import is_current, migrate
from storage.upkeep.transfer import transfer


@asynccontextmanager
async def opened(settings: Settings) -> AsyncIterator[Database]:
    """The database, made or migrated as needed."""
    if not settings.database_url:
        require_sqlite()
        _prepare_folder(settings.data)
        backups.refuse_if_lost(settings.database_file)
    async with aclosing(_database(settings)) as database:
        await refuse_if_damaged(database)
        await migrate_in_a_worker(database)
        yield database


def _database(settings: Settings) -> Database:
    url = settings.database_url
    return Postgres(url) if url else Sqlite(settings.database_file)


def _prepare_folder(folder: Path) -> None:
    # Not `tempfile`: on Windows, it can go on trying an unwritable folder almost for ever.
    probe = folder / f".probe-{secrets.token_hex(8)}"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        probe.touch()
        probe.unlink()
    except OSError as error:
        raise StartError(
            f"the data folder {folder} cannot be written ({error.strerror}). "
            "Fix its permissions, or set TENFOLD_DATA to another"
        ) from None


def _existing_file(settings: Settings) -> Path:
    require_sqlite()
    backups.refuse_if_lost(settings.database_file)
    if backups.is_empty(settings.database_file):
        raise StartError(f"there is no database at {settings.database_file}. Check TENFOLD_DATA")
    return settings.database_file


def backup(settings: Settings, target: Path | None) -> str:
    if settings.database_url:
        raise StartError("this backs up SQLite only. For PostgreSQL, use pg_dump")
    return f"Copied the database to {backups.manual(_existing_file(settings), target)}"


def restore(settings: Settings, source: Path) -> str:
    if settings.database_url:
        raise StartError("this restores SQLite only. For PostgreSQL, use pg_restore")
    require_sqlite()
    _prepare_folder(settings.data)
    kept = backups.restore(source, settings.database_file)
    return f"Restored {source}." + (f" The database that it replaced is now {kept}" if kept else "")


async def check(settings: Settings) -> list[str]:
    if not settings.database_url:
        _existing_file(settings)
    async with aclosing(_database(settings)) as database:
        if not await is_current(database):
            raise StartError("the database is not at this release's schema. Start the bot once")
        return await find_faults(database)


async def copy_to_postgres(settings: Settings) -> str:
    if not settings.database_url:
        raise StartError("set TENFOLD_DATABASE_URL to the PostgreSQL database to copy into")
    file = _existing_file(settings)
    backups.refuse_if_in_use(file)  # whatever was rolled during the copy would be left behind
    async with (
        aclosing(Sqlite(file)) as source,
        aclosing(Postgres(settings.database_url)) as target,
    ):
        await migrate(source)
        await migrate(target)
        return f"Copied {await transfer(source, target):,} rows from {file}, which you can keep."
