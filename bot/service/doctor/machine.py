"""The checks on the host's side: its data, its backups and its certificates."""

import os
import shutil
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from bot.service.doctor.findings import Finding, failed, passed, skipped
from bot.service.reaching_discord import NO_CERTIFICATES, has_certificates
from bot.settings import Settings
from storage.engine.postgres import Postgres
from storage.errors import StorageError
from storage.upkeep import backups
from storage.upkeep.check import require_sqlite, revision_of_file
from storage.upkeep.migrate import is_latest, revision_of

_LEAST_FREE = 20 * 10**6
_OLDEST_BACKUP = timedelta(days=2)


async def examine(settings: Settings) -> AsyncIterator[Finding]:
    if settings.database_url:
        yield skipped("Data folder", "the data is in PostgreSQL")
        yield await _postgres(settings.database_url)
        yield skipped("Latest backup", "Tenfold makes none of PostgreSQL, so use pg_dump")
    else:
        file = settings.database_file
        yield _check("Data folder", lambda: _folder(settings.data))
        yield _check("SQLite", lambda: f"version {require_sqlite()}")
        yield _check("Database", lambda: _database(file))
        yield _check("Latest backup", lambda: _backup(file))
    if has_certificates():
        yield passed("Certificates", "this Python has a certificate store")
    else:
        yield failed("Certificates", NO_CERTIFICATES)


def _check(subject: str, look: Callable[[], str]) -> Finding:
    try:
        return passed(subject, look())
    except StorageError as error:
        return failed(subject, str(error))
    except OSError as error:
        return failed(
            subject, f"{error.filename} cannot be read ({error.strerror}). Fix its permissions"
        )


def _folder(folder: Path) -> str:
    nearest = next((path for path in (folder, *folder.parents) if path.exists()), folder)
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        raise StorageError(
            f"{folder} cannot be written. Fix its permissions, or set TENFOLD_DATA to another"
        )
    free = shutil.disk_usage(nearest).free
    room = f"{free // 10**6:,} MB free"
    if free < _LEAST_FREE:
        raise StorageError(f"the disk of {folder} has only {room}. Free some space")
    return f"{folder} {'can be written' if nearest == folder else 'can be made'}, with {room}"


def _database(file: Path) -> str:
    backups.refuse_if_lost(file)
    if backups.is_empty(file):
        return "there is none yet, and the first start makes it"
    _require_writable(file)
    return f"{file.name} is whole, and {_schema(revision_of_file(file))}"


def _backup(file: Path) -> str:
    _require_writable(backups.folder_for(file))
    latest = backups.latest(file)
    if latest is None:
        if backups.is_empty(file):
            return "there is nothing to back up yet"
        raise StorageError("there is none. Run `tenfold backup`")
    try:
        is_whole = revision_of_file(latest) is not None
    except StorageError:
        is_whole = False
    if not is_whole:
        raise StorageError(
            f"{latest} is damaged or unreadable. Move it away, and run `tenfold backup`"
        )
    # Against the last change, not the present: a bot that is stopped needs no new backup.
    parts = [part for part in (file, Path(f"{file}-wal")) if not backups.is_empty(part)]
    if any(_changed(part) - _changed(latest) > _OLDEST_BACKUP for part in parts):
        raise StorageError(
            f"{latest.name} is over {_OLDEST_BACKUP.days} days behind the database. Run "
            '`tenfold backup`, and look for "Scheduled work failed" in the log'
        )
    return f"{latest.name} is whole, and was made on {_changed(latest):%Y-%m-%d at %H:%M} UTC"


def _require_writable(path: Path) -> None:
    if path.exists() and not os.access(path, os.W_OK):
        raise StorageError(f"{path} cannot be written. Fix its owner and permissions")


def _changed(file: Path) -> datetime:
    return datetime.fromtimestamp(file.stat().st_mtime, UTC)


async def _postgres(url: str) -> Finding:
    try:
        async with aclosing(Postgres(url)) as database:
            schema = _schema(await database.read(revision_of))
    except StorageError as error:
        return failed("PostgreSQL", str(error))
    return passed("PostgreSQL", f"it answers, and {schema}")


def _schema(revision: str | None) -> str:
    if is_latest(revision):
        return "its schema is this release's"
    return f"the next start {'migrates it' if revision else 'makes its tables'}"
