"""Two processes on one database. Each has its own Discord, so that both see the same server."""

import asyncio
import shutil

import pytest

from tests.databases import connect, contents, needs_postgres
from tests.loopback.discord import Discord, card_of
from tests.process.conftest import ANN, SAM
from tests.storage.upkeep.test_migrations import FIXTURES


@pytest.fixture
async def other():
    async with Discord.serving() as serving:
        yield serving


async def test_two_processes_migrate_at_once_and_then_race(host, discord, other, stored):
    await asyncio.gather(host.start(discord), host.start(other))
    await discord.ask(SAM, "game start")
    await other.ask(ANN, "character create", name="Vera", composure=5, resolve=5)

    async def privacy_of(*exchanges):
        return sorted(card.private for card in await asyncio.gather(*map(card_of, exchanges)))

    for _ in range(5):
        card = await discord.ask(ANN, "roll", pool="6")
        presses = [await each.press(ANN, card) for each in (discord, other) * 3]
        assert await privacy_of(*presses) == [False] + [True] * 5

        await discord.ask(SAM, "bank add", amount=1)
        spends = [await each.type(SAM, "bank spend", amount=1) for each in (discord, other)]
        assert await privacy_of(*spends) == [False, True]

    rows = await stored()
    assert (len(rows["pushes"]), rows["characters"][0]["willpower"], rows["games"][0]["bank"]) == (
        5,
        5,
        0,
    )
    assert (await host.tenfold("check"))[0] == 0


@needs_postgres
async def test_a_sqlite_file_is_copied_into_postgres(host, discord, stored):
    host.database_file.parent.mkdir()
    shutil.copy(FIXTURES / "schema-0001.db", host.database_file)
    status, output = await host.tenfold("copy-to-postgres")
    assert (status, output.startswith("Copied")) == (0, True)

    source = connect(None, host.database_file.parent)
    original = await contents(source)
    await source.aclose()
    assert await stored() == original
    assert "already holds data" in (await host.tenfold("copy-to-postgres"))[1]

    # The fixture's newest character was deleted, and its id must stay unused.
    await host.start(discord)
    await discord.ask(ANN, "character create", name="New")
    assert (await stored())["characters"][-1]["id"] == original["characters"][-1]["id"] + 2
