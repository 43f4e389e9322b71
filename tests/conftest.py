import shutil
from contextlib import aclosing

import pytest
import pytest_asyncio
from hypothesis import settings

pytest.register_assert_rewrite("tests.driver", "tests.loopback")

from storage.upkeep.migrate import migrate  # noqa: E402
from tests import databases, driver  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def template(tmp_path_factory):
    """A database that is migrated once in each run, for tests to copy: its address and folder."""
    folder = tmp_path_factory.mktemp("template")
    async with databases.scratch_url() as url:
        async with aclosing(databases.connect(url, folder)) as database:
            await migrate(database)
        yield url, folder


@pytest.fixture
async def database_url(template):
    async with databases.scratch_url(template[0]) as url:
        yield url


@pytest.fixture
def connect(template, database_url, tmp_path):
    """Opens this test's own copy of the template."""
    shutil.copytree(template[1], tmp_path, dirs_exist_ok=True)
    return lambda: databases.connect(database_url, tmp_path)


@pytest.fixture
async def database(connect):
    async with aclosing(connect()) as opened:
        yield opened


@pytest.fixture
async def world(connect):
    """A server with the bot on it, and nothing set up."""
    async with driver.World.open(connect) as opened:
        yield opened


@pytest.fixture
async def game(world):
    """Sam runs The Ford. Ann plays Vera, and Bo plays Ilse."""
    await world.sam.type("game start", name="The Ford")
    await world.ann.type("character create", name="Vera", traits=driver.VERA)
    await world.bo.type("character create", name="Ilse", traits="dex 2, composure 2, resolve 1")
    return world


@pytest.fixture(params=["game first", "characters first"])
async def either_order(request, world):
    """As `game`, with the characters made after the game starts or before, and on its roster."""
    if request.param == "game first":
        await world.sam.type("game start", name="The Ford")
    await world.ann.type("character create", name="Vera", traits=driver.VERA)
    await world.bo.type("character create", name="Ilse", traits="dex 2, composure 2, resolve 1")
    if request.param == "characters first":
        await world.sam.type("game start", name="The Ford")
        for person in (world.ann, world.bo):
            await person.type("willpower spend")
            await person.type("willpower restore")
    return world
