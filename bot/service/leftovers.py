"""Files that a killed process has left behind. They hold personal data, so they must not stay."""

import os
import re
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from storage.upkeep import backup_drafts, backups

# Release 1.0 wrote each export in such a folder.
_EXPORT_FOLDER = re.compile(r"tenfold-[a-z0-9_]{8}")
_EXPORT_FILE = re.compile(r"tenfold-(game-\d+(-log)?|my-data)\.(json|csv|zip)")
_STALE_AFTER = 3600


def clear(database_file: Path) -> None:
    backup_drafts.clear_abandoned(backups.folder_for(database_file))
    backup_drafts.clear_abandoned(database_file.parent)  # a restore makes its draft here
    with suppress(OSError):  # a host need not have a temporary folder
        for folder in Path(tempfile.gettempdir()).glob("tenfold-*"):
            with suppress(OSError):
                _clear_if_stale_export(folder)


def _clear_if_stale_export(folder: Path) -> None:
    """The temporary folder is shared, so a folder with anything else in it is left alone."""
    if not _EXPORT_FOLDER.fullmatch(folder.name) or folder.is_symlink() or not _is_mine(folder):
        return
    files = list(folder.iterdir())
    if not files or not all(_EXPORT_FILE.fullmatch(file.name) for file in files):
        return
    if all(time.time() - file.lstat().st_mtime > _STALE_AFTER for file in files):
        for file in files:
            file.unlink()
        folder.rmdir()


def _is_mine(folder: Path) -> bool:
    # On Windows, each user has a temporary folder of their own.
    return not hasattr(os, "getuid") or folder.stat().st_uid == os.getuid()
