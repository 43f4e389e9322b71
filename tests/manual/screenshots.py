"""`make screenshots`: the manual's pictures, taken in the demo.

With a folder as its argument, it saves all that it plays there, at phone and desktop width.
"""

import asyncio
import random
import sys
from pathlib import Path

from bot.cards.help import Topic
from bot.demo import scene
from bot.demo.stage import staged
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


async def the_other_cards(stage):
    vera, ilse, storyteller = stage.viewers
    seeded = random.Random(7)
    call = await stage.type(
        storyteller, "call roll", pool="wits + awareness", difficulty=2, intent="Who is following?"
    )
    await stage.press(vera, call, "Roll", [7, 2])
    await stage.press(ilse, call, "Roll", [6, 3, 10, 4, 9])
    for _ in range(4):
        await stage.type(ilse, "action", [seeded.randint(1, 10) for _ in range(7)], pool="7")
    await stage.type(vera, "action", [2], pool="2 - 3 smoke", price="a wound")
    await stage.type(storyteller, "fix void", reason="She was outside")
    await stage.type(storyteller, "roll", [4, 8, 1, 6, 6, 10], pool="6")
    await stage.type(storyteller, "fix amend", difficulty=3)
    await stage.type(storyteller, "roll", [5, 7], pool="2", secret=True)
    await stage.type(storyteller, "roll", pool="6 2")
    await stage.type(
        storyteller,
        "character create",
        name="The Ferryman",
        npc=True,
        composure=2,
        resolve=4,
        traits="str 4",
    )
    await stage.type(
        storyteller, "saved add", name="Oar", pool="str + melee", character="The Ferryman"
    )
    await stage.type(storyteller, "willpower spend", character="Ilse", reason="The cold")
    await stage.type(storyteller, "willpower show", character="Vera")
    await stage.type(storyteller, "talent list", character="Ilse")
    await stage.type(storyteller, "character delete", character="The Ferryman")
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
        await stage.type(storyteller, command)
    for topic in Topic:
        await stage.type(storyteller, "help", topic=topic.value)
    for system in ("roll", "action"):
        await stage.type(storyteller, f"odds {system}", pool="4")
        await stage.type(storyteller, "odds table", system=system)
    await stage.type(storyteller, "scene end")


async def cards_on(stage, width):
    """Each message on the page, as its text and its picture."""
    # Tall enough that nothing scrolls, and as the Storyteller, whose private cards these are.
    async with (
        await stage.preview() as preview,
        browser.opened(preview.url, width, 4000, 2) as page,
    ):
        await page.view_as("Storyteller")
        return [(await m.inner_text(), await m.screenshot()) for m in await page.messages.all()]


async def take(widths):
    taken = {width: [] for width in widths}
    async with staged(say=len) as stage:
        for part in (scene.play, the_other_cards):
            await part(stage)
            for width in widths:
                taken[width] += await cards_on(stage, width)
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
