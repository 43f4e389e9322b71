from contextlib import aclosing

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.driver", "tests.loopback")

from storage.migrate import migrate  # noqa: E402
from tests import databases, driver  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
async def database_url():
    async with databases.scratch_url() as url:
        yield url


@pytest.fixture
async def database(database_url, tmp_path):
    async with aclosing(databases.connect(database_url, tmp_path)) as opened:
        await migrate(opened)
        yield opened


@pytest.fixture
async def world(database_url, tmp_path):
    """A server with the bot on it, and nothing set up."""
    async with driver.World.open(lambda: databases.connect(database_url, tmp_path)) as opened:
        yield opened


@pytest.fixture
async def game(world):
    """Sam runs The Ford. Ann plays Vera, and Bo plays Ilse."""
    await world.sam.type("game start", name="The Ford")
    await world.ann.type("character create", name="Vera", traits=driver.VERA)
    await world.bo.type("character create", name="Ilse", traits="dex 2, composure 2, resolve 1")
    return world
