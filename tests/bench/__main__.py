"""Prints the tables of docs/speed.md. Linux only. Name a part to run just that one."""

import asyncio
import os
import platform
import sys
from collections import defaultdict
from statistics import median

from tests.bench.history import grow
from tests.bench.load import PLAYERS, running
from tests.loopback.discord import card_of

ROUNDS = 5


def table(*rows):
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    print("\n".join([lines[0], "|" + "---|" * len(rows[0]), *lines[1:], ""]), flush=True)


async def speed():
    """The two bots take turns, so that a change in the machine's load touches both."""
    rates, times = defaultdict(list), defaultdict(list)
    async with running("bare") as bare, running() as bot:
        for _ in range(ROUNDS):
            for name, who, step in (
                ("Bare discord.py", bare, bare.roll),
                ("`/roll 6`", bot, bot.roll),
                ("`/roll dex + firearms`", bot, bot.trait_roll),
                ("`/action 6`", bot, bot.action),
            ):
                rates[name].append(await who.rate(step, 2000))
                times[name].append(await who.median(step, 300))
            rates["A push"].append(await bot.rate(await bot.pushes(), 500))
            times["A push"].append(await bot.median(await bot.pushes(), 300))
    rate, time = ({name: median(runs) for name, runs in each.items()} for each in (rates, times))
    yardstick = "Bare discord.py"
    table(
        ["", "A second, 50 in flight", "Share of bare", "Median reply", "Times bare"],
        *(
            [
                name,
                f"{rate[name]:,.0f}",
                f"{rate[name] / rate[yardstick]:.2f}",
                f"{time[name]:.2f} ms",
                f"{time[name] / time[yardstick]:.1f}",
            ]
            for name in rate
        ),
    )


async def memory():
    async with running() as bot:
        sizes = {"At start": bot.megabytes()}
        for done in range(5000, 20_001, 5000):
            await bot.rate(bot.roll, 5000)
            sizes[f"{done:,} rolls"] = bot.megabytes()

        await bot.discord.ask(PLAYERS[0], "odds table", system="action")
        sizes["After a chart"] = bot.megabytes()
    table(["", *sizes], ["Resident", *(f"{size:.0f} MB" for size in sizes.values())])


async def charts():
    """The largest pool's odds, and the slowest roll made while they are being answered."""
    rows = []
    async with running() as bot:
        await bot.discord.ask(1000, "game rules", setting="pool_cap", value="20")
        for name, command, pool in (
            ("`/odds action 20`, loading matplotlib", "odds action", "20"),
            ("`/odds action 19`", "odds action", "19"),
            ("`/odds roll 30`", "odds roll", "30"),
        ):
            odds, rolls = await bot.discord.type(PLAYERS[0], command, pool=pool), []
            while not odds.shown:
                rolls.append((await bot.roll(PLAYERS[1])).seconds)
            await card_of(odds)
            rows.append([name, f"{odds.seconds * 1000:.0f} ms", f"{max(rolls) * 1000:.0f} ms"])
    table(["", "Reply", "Slowest roll meanwhile"], *rows)


async def history():
    times = defaultdict(lambda: defaultdict(list))
    async with running() as short, running() as long:
        for bot, total in ((short, 1000), (long, 1_000_000)):
            await bot.rate(bot.roll, 250)
            await bot.rate(bot.action, 250)
            await bot.process.stop()
            grow(bot.host.database_file, total)
            await bot.start()
        size = long.host.database_file.stat().st_size
        # Reads come first, and the writes are few, so that the short history stays short.
        for name, step, count in (
            ("`/bank show`", "bank", 100),
            ("`/log`", "log", 100),
            ("Autocomplete", "suggestion", 100),
            ("`/roll 6`", "roll", 40),
        ):
            for _ in range(ROUNDS):
                for bot in (short, long):
                    times[name][bot].append(await bot.median(getattr(bot, step), count))
        pushes = {bot: await bot.pushes() for bot in (short, long)}
        for bot in (short, long):
            times["A push"][bot].append(await bot.median(pushes[bot], 500))
    medians = {name: (median(t[short]), median(t[long])) for name, t in times.items()}
    table(
        ["Median reply", "1,000 rolls", f"1,000,000 rolls ({size / 1e6:.0f} MB)", "Ratio"],
        *([name, f"{a:.2f} ms", f"{b:.2f} ms", f"{b / a:.2f}"] for name, (a, b) in medians.items()),
    )


if __name__ == "__main__":
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.machine()}\n")
    for part in (speed, memory, charts, history):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            asyncio.run(part())
