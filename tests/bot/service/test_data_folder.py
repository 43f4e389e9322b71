"""What the verbs do with a data folder that is lost, littered or unwritable."""

import os
import shutil
import sqlite3
import tempfile
import zipfile
from contextlib import closing

import pytest

from bot import settings
from bot.service import admin, leftovers
from bot.settings import StartError
from storage.errors import StorageError
from storage.upkeep import backups
from storage.upkeep.backup_drafts import draft_in
from tests.databases import sqlite_only
from tests.storage.upkeep.test_migrations import FIXTURES

pytestmark = sqlite_only


@pytest.fixture
def configured(tmp_path):
    return settings.load({"TENFOLD_DATA": str(tmp_path / "data")}, tmp_path / ".env")


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


async def start(configured):
    async with admin.opened(configured):
        pass


def leave(path, *, stale=True):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    if stale:
        os.utime(path, (0, 0))
    return path


@pytest.mark.parametrize("state", ["empty", "missing"])
async def test_a_lost_database_is_refused_until_its_backups_are_moved(configured, state):
    await start(configured)
    file, folder = configured.database_file, configured.data / "backups"
    newest = backups.manual(file)
    leave(folder / "schema-0001.db")
    leave(folder / "replaced-later.db", stale=False)
    file.write_bytes(b"") if state == "empty" else file.unlink()

    # `check` first: had it opened the file, the start would find a new database there.
    for verb in (admin.check, start):
        with pytest.raises(StorageError, match=f"is {state}.*{newest.name}.*start afresh"):
            await verb(configured)
    folder.rename(configured.data / "old")
    await start(configured)


async def test_a_database_cut_short_while_in_use_makes_no_backup(configured):
    leave(configured.database_file)
    with pytest.raises(StorageError, match="holds no Tenfold database"):
        backups.manual(configured.database_file)
    assert list((configured.data / "backups").iterdir()) == []


@pytest.mark.parametrize("form", ["utf-8", "utf-8-sig", "utf-16", "zip"])
def test_restoring_an_export_points_to_game_import(configured, tmp_path, form):
    file, text = tmp_path / "export", (FIXTURES / "schema-0001.json").read_text(encoding="utf-8")
    if form == "zip":
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("tenfold-game-1.json", text)
    else:
        file.write_text(text, encoding=form)
    with pytest.raises(StorageError, match="/game import"):
        admin.restore(configured, file)


async def test_ids_skip_ahead_even_in_tables_that_the_backup_lacks(configured, tmp_path):
    await start(configured)
    with closing(sqlite3.connect(configured.database_file)) as database, database:
        database.execute("INSERT INTO sqlite_sequence VALUES ('offers', 7)")
    admin.restore(configured, shutil.copy(FIXTURES / "schema-0001.db", tmp_path / "old.db"))
    await start(configured)
    with closing(sqlite3.connect(configured.database_file)) as database:
        counters = database.execute("SELECT name, seq FROM sqlite_sequence ORDER BY 1").fetchall()
    skipped = " ".join(name for name, last in counters if last >= 1_000_000)
    assert skipped == (
        "boards calls characters drafts games held_rolls offers rolls rulings scenes tracks"
    )
    assert [last for name, last in counters if name == "offers"] == [1_000_007]
    assert await admin.check(configured) == []


def test_only_abandoned_drafts_are_cleared(configured):
    folder = configured.data / "backups"
    killed = [leave(parent / ".draft-1" / "copy.db") for parent in (folder, configured.data)]
    just_begun = leave(folder / ".draft-2" / "lock")
    with draft_in(folder) as draft:
        running = leave(draft / "copy.db")
        leftovers.clear(configured.database_file)
        assert (running.exists(), just_begun.exists()) == (True, True)
    assert [file for file in (*killed, running) if file.parent.exists()] == []


def test_only_this_users_stale_exports_are_cleared(configured, temporary, monkeypatch):
    names = ("tenfold-game-12.json", "tenfold-game-12-log.csv", "tenfold-game-12.zip")
    stale = [leave(temporary / "tenfold-a_345678" / name) for name in names]
    kept = [
        leave(temporary / "tenfold-b2345678" / "tenfold-my-data.json", stale=False),
        leave(temporary / "tenfold-c2345678" / "tenfold-my-data.json"),
        leave(temporary / "tenfold-c2345678" / "notes.txt"),
        leave(temporary / "tenfold-my-exports" / "tenfold-my-data.json"),
    ]
    (temporary / "tenfold-d2345678").symlink_to(temporary / "tenfold-my-exports")
    with monkeypatch.context() as someone_else:
        someone_else.setattr(os, "getuid", lambda: -1, raising=False)
        leftovers.clear(configured.database_file)
    assert all(file.exists() for file in stale)
    leftovers.clear(configured.database_file)
    assert (stale[0].parent.exists(), all(file.exists() for file in kept)) == (False, True)


async def test_an_unwritable_folder_is_tried_once_even_on_windows(configured, monkeypatch):
    await start(configured)
    backups.manual(configured.database_file)
    tried = []

    def deny(path, *_arguments, **_options):
        tried.append(path)
        assert len(tried) < 20, "it would hang"
        raise PermissionError(13, "Access is denied")

    class Windows:
        """Where `tempfile` takes a refusal to mean that the name is taken."""

        name = "nt"

        def __getattr__(self, attribute):
            return getattr(os, attribute)

    with monkeypatch.context() as patch:
        patch.setattr(tempfile, "_os", Windows())
        patch.setattr(os, "open", deny)
        patch.setattr(os, "mkdir", deny)
        with pytest.raises(StartError, match="cannot be written"):
            await start(configured)
        with pytest.raises(StorageError, match="cannot be written"):
            backups.manual(configured.database_file)


async def test_an_old_sqlite_is_named_before_anything_is_made(configured, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(StorageError, match=r"needs SQLite 3\.35"):
        await start(configured)
    assert not configured.data.exists()
