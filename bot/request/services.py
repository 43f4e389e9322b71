"""What lasts from one request to the next."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from rules import Dice, fair_dice
from storage.engine.database import Database
from storage.queries.message_links import MessageLinks
from storage.upkeep import sweeps

HEAVY_JOBS = 2
"""How many run at once. It is below SQLite's number of readers, so that some are always free."""


class Services:
    """The database, the dice, and the queues that keep one table from slowing another."""

    def __init__(self, database: Database, dice: Dice = fair_dice) -> None:
        self.database = database
        self.dice = dice
        self.message_links = MessageLinks(database)
        self._heavy_jobs = asyncio.Semaphore(HEAVY_JOBS)
        self._turns: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()
        self._sweeping = asyncio.Lock()

    @asynccontextmanager
    async def heavy_job(self, whose: Hashable) -> AsyncIterator[None]:
        """Wait behind the other jobs of the same game or user, and then for a free place."""
        async with self._turns.setdefault(whose, asyncio.Lock()), self._heavy_jobs:
            yield

    async def finish_sweeps(self) -> None:
        async with self._sweeping:
            await sweeps.finish(self.database)
