"""`make screenshots`: the manual's pictures, taken in the demo.

With a folder as its argument, it saves all that it plays there, at phone and desktop width.
"""

import asyncio
import random
import sys
from pathlib import Path

from bot.cards.help import Topic
from bot.demo import scene
from bot.demo.server import demo_server
from tests import browser

IMAGES = Path(__file__).parents[2] / "docs" / "images"

# Each picture in the manual is of the first card that holds these words.
MANUAL = {
    "roll": "Take the shot",
    "push": "Pushed from Failure",
    "failure": "Storyteller's call",
    "action": "Talent available",
    "call": "Vera: Failure",
    "odds": "% to succeed",
    "stats": "fair die averages",
    "game": "Played in",
    "recap": "The scene ends",
}


async def the_other_cards(server):
    vera, ilse, storyteller = server.viewers
    seeded = random.Random(7)
    call = await server.type(
        storyteller, "call roll", pool="wits + awareness", difficulty=2, intent="Who is following?"
    )
    await server.press(vera, call, "Roll", [7, 2])
    await server.press(ilse, call, "Roll", [6, 3, 10, 4, 9])
    for _ in range(4):
        await server.type(ilse, "action", [seeded.randint(1, 10) for _ in range(7)], pool="7")
    await server.type(vera, "action", [2], pool="2 - 3 smoke", price="a wound")
    await server.type(storyteller, "fix void", reason="She was outside")
    await server.type(storyteller, "roll", [4, 8, 1, 6, 6, 10], pool="6")
    await server.type(storyteller, "fix amend", difficulty=3)
    await server.type(storyteller, "roll", [5, 7], pool="2", secret=True)
    await server.type(storyteller, "roll", pool="6 2")
    await server.type(
        storyteller,
        "character create",
        name="The Ferryman",
        npc=True,
        composure=2,
        resolve=4,
        traits="str 4",
    )
    await server.type(
        storyteller, "saved add", name="Oar", pool="str + melee", character="The Ferryman"
    )
    await server.type(storyteller, "willpower spend", character="Ilse", reason="The cold")
    await server.type(storyteller, "willpower show", character="Vera")
    await server.type(storyteller, "talent list", character="Ilse")
    await server.type(storyteller, "character delete", character="The Ferryman")
    for command in (
        "game show",
        "game rules",
        "bank show",
        "complication list",
        "log",
        "stats",
        "help",
        "game export",
    ):
        await server.type(storyteller, command)
    for topic in Topic:
        await server.type(storyteller, "help", topic=topic.value)
    for system in ("roll", "action"):
        await server.type(storyteller, f"odds {system}", pool="4")
        await server.type(storyteller, "odds table", system=system)
    await server.type(storyteller, "scene end")


async def cards_on(server, width):
    """Each message on the page, as its text and its picture."""
    # Tall enough that nothing scrolls, and as the Storyteller, whose private cards these are.
    async with (
        await server.preview() as preview,
        browser.opened(preview.url, width, 4000, 2) as page,
    ):
        await page.view_as("Storyteller")
        return [(await m.inner_text(), await m.screenshot()) for m in await page.messages.all()]


async def take(widths):
    taken = {width: [] for width in widths}
    async with demo_server(say=len) as server:
        for part in (scene.play, the_other_cards):
            await part(server)
            for width in widths:
                taken[width] += await cards_on(server, width)
    return taken


if __name__ == "__main__":
    if len(sys.argv) > 1:
        for width, cards in asyncio.run(take([browser.PHONE, browser.DESKTOP])).items():
            for number, picture in enumerate(dict(cards).values()):
                Path(sys.argv[1], f"{width}-{number:02}.png").write_bytes(picture)
    else:
        cards = asyncio.run(take([browser.PHONE]))[browser.PHONE]
        for name, words in MANUAL.items():
            (IMAGES / f"{name}.png").write_bytes(next(png for text, png in cards if words in text))
