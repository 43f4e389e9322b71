"""The folder in which a backup is made, and clearing those that a killed process has left.

Whoever works in a draft holds a lock on a file in it. The lock is SQLite's, which works on every
platform and ends with its process.
"""

import secrets
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

_LOCK = "lock"
_TIME_TO_LOCK = 3600


@contextmanager
def draft_in(parent: Path) -> Iterator[Path]:
    """A private folder, which is deleted afterwards."""
    # Not `tempfile`: on Windows, it can go on trying an unwritable folder almost for ever.
    folder = parent / f".draft-{secrets.token_hex(8)}"
    folder.mkdir(mode=0o700, parents=True)
    try:
        with _locked(folder):
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def clear_abandoned(parent: Path) -> None:
    for folder in parent.glob(".draft-*"):
        with suppress(OSError, sqlite3.Error):  # it is in use, or has just been finished
            # Until it holds a copy, its maker may still be about to take the lock.
            has_copy = any(path.name != _LOCK for path in folder.iterdir())
            if has_copy or time.time() - folder.stat().st_mtime > _TIME_TO_LOCK:
                with _locked(folder):
                    pass  # let go again, since Windows deletes no open file
                shutil.rmtree(folder)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    with closing(sqlite3.connect(folder / _LOCK, timeout=0)) as lock:
        lock.execute("PRAGMA journal_mode=OFF")
        lock.execute("BEGIN EXCLUSIVE")
        yield
