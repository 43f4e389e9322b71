import asyncio
from contextlib import aclosing
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select, text

from rules import Refusal
from storage import backups, bot_state, characters, rolls, schema
from storage.errors import StorageError
from storage.sqlite import Sqlite
from tests.databases import connect, sqlite_only


async def note(database, name, value="x", then=None):
    async with database.write(1) as tx:
        await bot_state.remember(tx, name, value)
        if then:
            raise then


async def names(database):
    async with database.read() as tx:
        return sorted(name for (name,) in await tx.rows(select(schema.memos.c.name)))


async def test_a_failure_undoes_its_own_writes_and_no_one_elses(database):
    attempts = note(database, "a"), note(database, "b", then=Refusal("no")), note(database, "c")
    results = await asyncio.gather(*attempts, return_exceptions=True)
    assert [type(result) for result in results] == [type(None), Refusal, type(None)]
    assert await names(database) == ["a", "c"]


async def test_read_then_write_loses_no_update(database):
    async def count():
        async with database.write(1) as tx:
            await bot_state.remember(tx, "n", str(int(await bot_state.recall(tx, "n") or 0) + 1))

    await asyncio.gather(*(count() for _ in range(50)))
    async with database.read() as tx:
        assert await bot_state.recall(tx, "n") == "50"


@pytest.mark.parametrize("steps", range(0, 40, 4))
async def test_a_write_that_returns_is_stored_whenever_a_neighbour_is_cancelled(database, steps):
    tasks = {name: asyncio.create_task(note(database, name)) for name in "abc"}
    for _ in range(steps):
        await asyncio.sleep(0.0001)
    tasks["b"].cancel()
    await asyncio.wait(tasks.values())
    await note(database, "d")
    stored = await names(database)
    assert "d" in stored
    for name in "ac":
        assert (name in stored) == (tasks[name].exception() is None)


@sqlite_only
async def test_a_full_database_fails_exactly_those_whose_writes_it_lost(database):
    async with database.write(1) as tx:
        await tx.value(text("PRAGMA max_page_count = 1"))  # which means: no larger than now
    values = {"a": "x", "b": "x" * 100_000, "c": "x"}
    results = await asyncio.gather(
        *(note(database, *item) for item in values.items()), return_exceptions=True
    )
    assert "disk is full" in str(results[1])
    assert await names(database) == [
        name for name, error in zip(values, results, strict=True) if not error
    ]


@sqlite_only
async def test_commits_are_durable(database):
    async with database.write(1) as tx:
        pragmas = [
            await tx.value(text(f"PRAGMA {name}")) for name in ("journal_mode", "synchronous")
        ]
    assert pragmas == ["wal", 2]


async def test_constraints_back_up_the_code(database):
    async with database.write(1) as tx:
        await characters.create(tx, 1, 2**63 - 1, "Vera", npc=False)
    for willpower in (-1, 1):
        with pytest.raises(StorageError, match=r"Integrity|CheckViolation"):
            async with database.write(1) as tx:
                await tx.update(schema.characters, willpower=willpower)
    with pytest.raises(StorageError, match=r"Integrity|ForeignKeyViolation"):
        async with database.write(1) as tx:
            await rolls.add_push(tx, 99, 1, (1, 2, 3))


@sqlite_only
async def test_daily_copies_rotate_and_spare_the_others(database):
    manual, first = backups.manual(database.path), datetime(2026, 1, 1, tzinfo=UTC)
    for day in range(9):
        assert backups.daily(database.path, first + timedelta(days=day))
        assert not backups.daily(database.path, first + timedelta(days=day, hours=5))
    kept = sorted(path.name for path in manual.parent.iterdir())
    assert kept == [*(f"daily-2026-01-0{day}.db" for day in range(3, 10)), manual.name]


@sqlite_only
@pytest.mark.parametrize("content", [b"", b"not a database" * 100])
async def test_a_bad_backup_is_not_restored(database, tmp_path, content):
    await note(database, "a")
    await database.aclose()
    (tmp_path / "bad.db").write_bytes(content)
    with pytest.raises(StorageError, match=r"bad\.db"):
        backups.restore(tmp_path / "bad.db", database.path)
    assert await names(database) == ["a"]


@sqlite_only
async def test_restoring_one_backup_twice_reuses_no_id(database):
    backup, ids = backups.manual(database.path), []
    for _ in range(2):
        await database.aclose()
        backups.restore(backup, database.path)
        async with database.write(1) as tx:
            ids.append((await characters.create(tx, 1, 1, "Vera", npc=False)).id)
    assert ids == [1_000_001, 2_000_002]


@sqlite_only
async def test_two_connections_may_open_a_new_file_at_once(tmp_path):
    async def journal(database):
        async with aclosing(database), database.read() as tx:
            return await tx.value(text("PRAGMA journal_mode"))

    for n in range(40):
        pair = (Sqlite(tmp_path / f"{n}.db") for _ in range(2))
        assert await asyncio.gather(*map(journal, pair)) == ["wal", "wal"]


async def test_writers_give_up_on_a_lock_that_stays(database, database_url, tmp_path, monkeypatch):
    for module in ("sqlite", "postgres"):
        monkeypatch.setattr(f"storage.{module}.PATIENCE", 1)
    async with aclosing(connect(database_url, tmp_path)) as other:
        async with database.write(None):
            results = await asyncio.gather(*(note(other, n) for n in "abc"), return_exceptions=True)
        await note(other, "d")
    assert [type(result) for result in results] == [StorageError] * 3
    assert await names(database) == ["d"]
