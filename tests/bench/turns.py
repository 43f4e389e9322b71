"""How long a small job takes beside large ones, and how soon an awkward file is answered."""

import asyncio
import time

from tests.bench import files
from tests.bench.bystander import BYSTANDER, ELSEWHERE, PROLIFIC, ROLLS, export, finished
from tests.bench.load import STORYTELLER, running
from tests.loopback import payloads
from tests.loopback.discord import card_of


async def seconds(sending, words):
    started = time.perf_counter()
    await finished(await sending, words)
    return f"{time.perf_counter() - started:.1f} s"


async def measure():
    """Each case runs twice: with no worker started yet, and then again."""
    async with running() as bot:
        await bot.grow_to(ROLLS, PROLIFIC)
        discord = bot.discord

        def elsewhere(command, **options):
            return discord.type_with(ELSEWHERE, BYSTANDER, command, **options)

        async def two_exports():
            own = await discord.type(PROLIFIC, "privacy export")
            await asyncio.gather(export(bot), finished(own, "Here is all"))

        async def eight_charts():
            asked = [await discord.type(n, "odds roll", pool=str(n)) for n in range(1, 9)]
            await asyncio.gather(*(finished(each, "to succeed") for each in asked))

        def tiny_import():
            return discord.attach(BYSTANDER, "character import", "a.txt", b"str 3", **ELSEWHERE)

        await card_of(await elsewhere("game start"))
        await card_of(await elsewhere("roll", pool="6"))
        exports, rows = f"A game export and a privacy export of {ROLLS:,} rolls", []
        for beside, large, name, small, words in (
            (exports, two_exports, "A tiny export", lambda: elsewhere("game export"), "Here is"),
            (exports, two_exports, "`/stats`", lambda: elsewhere("stats"), "Dice of"),
            (exports, two_exports, "A 5-byte import", tiny_import, "Check the sheet"),
            (
                "Eight charts",
                eight_charts,
                "A chart",
                lambda: elsewhere("odds roll", pool="9"),
                "to succeed",
            ),
        ):
            await bot.restart()
            times = []
            for _ in range(2):
                busy = asyncio.create_task(large())
                await asyncio.sleep(0.1)
                times.append(await seconds(small(), words))
                await busy
            rows.append([beside, name, *times])
        return rows


async def awkward_files():
    rows = []
    async with running() as bot:
        for number, (name, (data, words)) in enumerate(files.awkward().items()):
            await bot.restart()
            place = {"channel": payloads.channel() | {"id": str(400 + number)}}
            sending = bot.discord.attach(STORYTELLER, "game import", "a.json", data, **place)
            answer = "Imported" if words == "begins" else "Refused"
            took = await seconds(sending, words)
            rows.append([name, f"{len(data) / 1000:,.0f} KB", answer, took, *bot.peaks()])
    return rows
