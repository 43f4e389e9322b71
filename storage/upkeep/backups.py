"""Copies of a SQLite database. These functions block, so the bot runs them in a thread."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from storage.errors import StorageError, explain
from storage.upkeep.backup_drafts import draft_in

DAILY_COPIES = 7

# Buttons on old messages hold ids that a backup has never seen. Skipping far ahead keeps them
# from pointing at someone's new roll.
_ID_GAP = 1_000_000
# An older backup may lack some of these. Its migration keeps their counters all the same.
_ON_BUTTONS = (
    "games",
    "characters",
    "calls",
    "rolls",
    "offers",
    "drafts",
    "boards",
    "rulings",
    "tracks",
    "held_rolls",
    "scenes",
)

_SMALLEST_DATABASE = 512


def folder_for(database: Path) -> Path:
    return database.parent / "backups"


def latest(database: Path) -> Path | None:
    """The newest backup. What a restore replaced is not one, since it may be the damaged file."""
    found = folder_for(database).glob("*.db")
    copies = [path for path in found if not path.name.startswith("replaced-")]
    return max(copies, key=lambda path: (path.stat().st_mtime, path.name), default=None)


def is_empty(database: Path) -> bool:
    """Ask this before opening it. SQLite takes such a file for a new one, and deletes its log."""
    return not database.is_file() or database.stat().st_size < _SMALLEST_DATABASE


def refuse_if_lost(database: Path) -> None:
    """A new database in a lost one's place would reuse the ids that old buttons hold."""
    # In this order, a backup that another process makes during a first start misleads no one.
    if (backup := latest(database)) and is_empty(database):
        raise StorageError(
            f"{database} is {'empty' if database.exists() else 'missing'}, but it has backups. "
            f'Put the latest in its place with `tenfold restore "{backup}"`. To start afresh '
            f"instead, move {folder_for(database)} somewhere else"
        )


def manual(database: Path, target: Path | None = None) -> Path:
    if target is None or target.is_dir():
        target = (target or folder_for(database)) / f"manual-{_now()}.db"
    if target.exists():
        raise StorageError(f"{target} exists already. Choose another name")
    return copy(database, target)


def before_migration(database: Path, revision: str) -> Path:
    return copy(database, folder_for(database) / f"schema-{revision}.db")


def daily(database: Path, now: datetime) -> Path | None:
    """Make today's copy unless it exists, and drop the oldest."""
    target = folder_for(database) / f"daily-{now:%Y-%m-%d}.db"
    if target.exists():
        return None
    copy(database, target)
    for old in sorted(target.parent.glob("daily-*.db"))[:-DAILY_COPIES]:
        old.unlink()
    return target


def copy(database: Path, target: Path) -> Path:
    """A consistent, verified copy, even while the bot writes. It appears whole or not at all."""
    with _draft_of(database, target):
        pass
    return target


def restore(backup: Path, database: Path) -> Path | None:
    """Put a backup in the database's place, and return where the replaced file was kept."""
    _refuse_if_export(backup)
    refuse_if_in_use(database)
    incoming, used = database.with_name("restoring.db"), _last_ids(database)
    with _draft_of(backup, incoming) as draft:
        for table in _ON_BUTTONS:
            found = draft.execute("SELECT seq FROM sqlite_sequence WHERE name = ?", [table])
            last = max(*(found.fetchone() or [0]), used.get(table, 0))
            draft.execute("DELETE FROM sqlite_sequence WHERE name = ?", [table])
            draft.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", [table, last + _ID_GAP])
    kept = folder_for(database) / f"replaced-{_now()}.db"
    folder_for(database).mkdir(exist_ok=True)
    # The old log must go with the old file, or SQLite would replay it into the backup.
    for suffix in ("", "-wal", "-shm"):
        part = Path(f"{database}{suffix}")
        if part.exists():
            part.replace(f"{kept}{suffix}")
    incoming.replace(database)
    return kept if kept.exists() else None


def _refuse_if_export(file: Path) -> None:
    with suppress(OSError), file.open("rb") as opened:
        # JSON in any encoding, with or without a byte-order mark, or a zip.
        if opened.read(64).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith((b"{", b"PK")):
            raise StorageError(
                f"{file} looks like an export, not a backup. To bring a game back from its export, "
                "use /game import in Discord. Backups are the .db files in the backups folder"
            )


def _last_ids(database: Path) -> dict[str, int]:
    """Each table's counter, if the file can still be read."""
    if not is_empty(database):
        with suppress(sqlite3.Error), closing(sqlite3.connect(database)) as connection:
            return dict(connection.execute("SELECT name, seq FROM sqlite_sequence"))
    return {}


@contextmanager
def _draft_of(source: Path, target: Path) -> Iterator[sqlite3.Connection]:
    """Copy `source`, let the caller adjust the copy, then move it to `target`."""
    if not source.is_file():
        raise StorageError(f"there is no database at {source}. Check the path and TENFOLD_DATA")
    try:
        with draft_in(target.parent) as folder:
            path = folder / "copy.db"
            with (
                closing(sqlite3.connect(source)) as original,
                closing(sqlite3.connect(path)) as draft,
            ):
                original.backup(draft)
                draft.execute("PRAGMA journal_mode=DELETE")  # one file, with no log beside it
                if draft.execute("PRAGMA quick_check").fetchone() != ("ok",):
                    raise StorageError(f"{source} is damaged. Use an earlier backup")
                if not draft.execute("PRAGMA table_info(alembic_version)").fetchall():
                    raise StorageError(f"{source} holds no Tenfold database. Check the path")
                yield draft
                draft.commit()
            os.chmod(path, 0o600)
            path.replace(target)
    except OSError as error:
        raise StorageError(f"{target} cannot be written: {error.strerror}") from error
    except sqlite3.Error as error:
        raise StorageError(f"{source} could not be copied: {explain(error)}") from error


def refuse_if_in_use(database: Path) -> None:
    if is_empty(database):
        return
    try:
        with closing(sqlite3.connect(database, timeout=0)) as connection:
            connection.execute("PRAGMA locking_mode=EXCLUSIVE")
            connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        # Any other error means damage, which is what a restore is for.
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise StorageError("the database is in use. Stop the bot first") from error


def _now() -> str:
    return f"{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}"
