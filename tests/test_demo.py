import re
import signal
from contextlib import aclosing

import pytest
from playwright.async_api import expect

from bot.cards.rolls import PUSH_LABEL
from tests import browser
from tests.loopback.discord import until
from tests.loopback.process import Host


@pytest.fixture
async def host(tmp_path):
    async with aclosing(Host(tmp_path)) as opened:
        yield opened


async def test_the_opening_scene_needs_no_token_and_leaves_no_data(host):
    status, output = await host.tenfold("demo", "--no-serve", DISCORD_TOKEN="")
    assert status == 0
    for line in (
        "Dice: 3 6 8 10 1 7",
        "Pushed from Failure",
        "Helped by Vera",
        "spends 1 point. Bank: 0",
    ):
        assert line in output
    assert list(host.folder.iterdir()) == []


@pytest.mark.browser
async def test_typing_a_roll_and_pushing_it_in_a_browser(host):
    demo = await host.spawn("bot", "demo", DISCORD_TOKEN="")
    await until(lambda: "Ctrl-C" in demo.output, 60)
    async with browser.opened(re.search(r"http://127\.0\.0\.1\S+", demo.output)[0]) as page:
        card = await page.type("roll", "dex + firearms")
        await expect(card).to_contain_text("Vera · Dexterity 3 + Firearms 3")
        await expect(card).to_contain_text("Willpower 4/5")
        dice = card.locator("img[alt*='_']")
        await expect(dice).to_have_count(6)

        await card.get_by_role("button", name=PUSH_LABEL).click()
        await expect(card).to_contain_text("Willpower 3/5")
        await expect(page.messages.last).to_contain_text("Vera pushes")
        await expect(dice).to_have_count(9)
        faces = [
            int(re.search(r"\d+", await die.get_attribute("alt"))[0]) for die in await dice.all()
        ]
        successes = sum((face >= 6) + (face == 10) for face in faces)
        await expect(card).to_contain_text(re.compile(rf"{successes} success(es)? against"))

    demo.process.send_signal(signal.SIGINT)
    assert await demo.ended() == 0
    assert "Traceback" not in demo.output
