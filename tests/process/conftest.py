from contextlib import aclosing

import pytest

from tests import databases
from tests.loopback.discord import Discord
from tests.loopback.process import Host

SAM, ANN = 11, 12


@pytest.fixture
async def discord():
    async with Discord.serving() as serving:
        yield serving


@pytest.fixture
async def database_url(request, template, tmp_path):
    """Empty, as at a first start, except that `bot` is spared the migrations."""
    if "bot" in request.fixturenames:
        async with template.copy(tmp_path / "data") as copy:
            yield copy.url
    else:
        async with databases.scratch_url() as url:
            yield url


@pytest.fixture
async def host(tmp_path, database_url, discord):
    async with aclosing(Host(tmp_path, database_url)) as opened:
        yield opened


@pytest.fixture
async def bot(host, discord):
    """A running bot, with Sam's game and Ann's character, who has 10 Willpower."""
    running = await host.start(discord)
    await discord.ask(SAM, "game start")
    await discord.ask(ANN, "character create", name="Vera", composure=5, resolve=5)
    return running


@pytest.fixture
def stored(host, database_url):
    """Reads the bot's database from outside."""

    async def read():
        async with aclosing(databases.connect(database_url, host.database_file.parent)) as database:
            return await databases.contents(database)

    return read


@pytest.fixture
def locked(host, database_url):
    return lambda: databases.locked(database_url, host.database_file.parent)
