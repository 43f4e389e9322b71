"""Which message shows which roll.

That is known only after the reply. Writing it at once would cost each roll a second commit, so it
is held here and written in batches. A crash can lose a link, but never a roll.
"""

import asyncio
from dataclasses import replace

from storage import rolls
from storage.database import Database
from storage.records import Roll


class MessageLinks:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._unwritten: dict[int, dict[int, int | None]] = {}  # server, roll, message

    def note(self, server_id: int, roll_id: int, message_id: int | None) -> None:
        """No message means that Discord refused every reply."""
        self._unwritten.setdefault(server_id, {})[roll_id] = message_id

    def up_to_date(self, roll: Roll) -> Roll:
        unwritten = self._unwritten.get(roll.server_id, {})
        if roll.id not in unwritten:
            return roll
        return replace(roll, message_id=unwritten[roll.id], unshown=unwritten[roll.id] is None)

    def roll_shown_by(self, server_id: int, message_id: int) -> int | None:
        unwritten = self._unwritten.get(server_id, {})
        return next((roll for roll, message in unwritten.items() if message == message_id), None)

    async def write(self) -> None:
        await asyncio.gather(*map(self._write, list(self._unwritten)))

    async def _write(self, server_id: int) -> None:
        batch = dict(self._unwritten.get(server_id, {}))
        async with self._database.write(server_id) as tx:
            await rolls.store_message_links(tx, batch)
        noted_since = self._unwritten.pop(server_id, {}).items() - batch.items()
        if noted_since:
            self._unwritten[server_id] = dict(noted_since)
