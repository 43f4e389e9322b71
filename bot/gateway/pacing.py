"""How fast the bot makes requests of its own, and how long it waits for them.

Never cancel such a request. If discord.py is waiting out a global rate limit just then, every later
request waits for ever.
"""

import asyncio
from typing import Any

import aiohttp
from aiohttp.connector import Connection

REQUEST_INTERVAL = 1 / 40
"""Discord allows a bot 50 requests a second. Replies to interactions do not count."""
EDIT_PATIENCE = 10.0
BOARD_INTERVAL = 5.0
FIRST_RETRY, LAST_RETRY = 1.0, 30.0
"""The pause after a passing failure, which doubles from the one to the other."""


def doubled(first: float, times: int, most: float) -> float:
    return min(first * (1 << min(times, 16)), most)


class PacedConnector(aiohttp.TCPConnector):
    """Spaces the bot's own requests, and hangs up on an edit that gets no answer.

    It lies under discord.py, so it also sees that library's own retries, and not its waits.
    """

    def __init__(self, share: float) -> None:
        """`share` is this process's part of the limit, which all shards have in common."""
        super().__init__(limit=0)
        self._share = share
        self._in_line = asyncio.Lock()
        self._next_at = 0.0

    async def connect(self, req: aiohttp.ClientRequest, *args: Any, **kwargs: Any) -> Connection:
        if "Authorization" not in req.headers:
            return await super().connect(req, *args, **kwargs)
        loop = asyncio.get_running_loop()
        async with self._in_line:
            await asyncio.sleep(self._next_at - loop.time())
            self._next_at = loop.time() + REQUEST_INTERVAL / self._share
        connection = await super().connect(req, *args, **kwargs)
        if req.method == "PATCH" and connection.transport:
            hang_up = loop.call_later(EDIT_PATIENCE, connection.transport.abort)
            connection.add_callback(hang_up.cancel)
        return connection
