"""Sharing a few places fairly among servers."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary


class Turns:
    """A server holds one place at most, and then goes to the back of the queue."""

    def __init__(self, places: int) -> None:
        self._places = asyncio.Semaphore(places)
        self._servers: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def of(self, server_id: int) -> AsyncIterator[None]:
        async with self._servers.setdefault(server_id, asyncio.Lock()), self._places:
            yield
