"""Running `tenfold` as a subprocess."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE, STDOUT
from contextlib import suppress

from tests.loopback.discord import until
from tests.loopback.payloads import TOKEN
from tests.paths import ROOT


class Process:
    def __init__(self, process):
        self.process, self.output = process, ""
        self._reading = asyncio.create_task(self._read())

    async def _read(self):
        async for line in self.process.stdout:
            self.output += line.decode()

    async def ended(self):
        """Its exit status."""
        async with asyncio.timeout(60):
            await asyncio.shield(self._reading)  # after a timeout, `kill` waits for it again
            return await self.process.wait()

    async def stop(self):
        self.process.terminate()
        return await self.ended()

    async def kill(self):
        with suppress(ProcessLookupError):
            self.process.kill()
        return await self.ended()


class Host:
    """A folder and settings to run Tenfold in. It ends whatever it started."""

    def __init__(self, folder, database_url=None):
        self.folder, self.database_file = folder, folder / "data" / "tenfold.db"
        self.temporary = folder / "temporary"
        self.temporary.mkdir(exist_ok=True)
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("TENFOLD_")}
        self._settings = inherited | {
            "PYTHONPATH": str(ROOT),
            "TMPDIR": str(self.temporary),
            "DISCORD_TOKEN": TOKEN,
            "TENFOLD_DATA": str(self.database_file.parent),
            "TENFOLD_DATABASE_URL": database_url or "",
            "TENFOLD_RATE_LIMIT": "0",
        }
        self._started = []

    async def spawn(self, *arguments, **settings):
        process = await asyncio.create_subprocess_exec(
            sys.executable,
            "-m",
            *arguments,
            cwd=self.folder,
            env=self._settings | settings,
            stdout=PIPE,
            stderr=STDOUT,
        )
        self._started.append(Process(process))
        return self._started[-1]

    async def launch(self, discord, *kind, **settings):
        return await self.spawn("tests.loopback.launch", str(discord.port), *kind, **settings)

    async def start(self, discord, *kind, **settings):
        """Launch the bot, and wait until it is connected."""
        await until(lambda: not discord.gateway.connected.is_set())
        bot = await self.launch(discord, *kind, **settings)
        await until(
            lambda: discord.gateway.connected.is_set() or bot.process.returncode is not None, 60
        )
        assert bot.process.returncode is None, bot.output
        return bot

    async def tenfold(self, verb, *arguments, **settings):
        """Run one of the verbs that need no Discord. Returns its status and output."""
        assert verb != "doctor", "that would ask the real Discord: use `launch`"
        process = await self.spawn("bot", verb, *map(str, arguments), **settings)
        return await process.ended(), process.output

    async def aclose(self):
        for process in self._started:
            await process.kill()
