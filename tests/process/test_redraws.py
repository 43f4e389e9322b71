"""Cards stay true when Discord is slow, hangs or refuses, and no dice wait for an edit."""

import asyncio

from tests.loopback.discord import DEFER, DEFER_UPDATE, card_of, until
from tests.loopback.payloads import EVERY_PERMISSION
from tests.process.conftest import ANN, SAM

BOB = 13


async def test_a_push_and_an_answer_that_cross_both_reach_the_calls_card(bot, discord):
    call = await discord.ask(SAM, "call roll", pool="6")
    answer = await card_of(await discord.press(ANN, call))
    discord.round_trip = 0.1
    await discord.press(ANN, answer)
    await asyncio.sleep(0.05)
    await card_of(await discord.press(BOB, call))
    await bot.stop()  # which lets every edit go out
    margin = discord.now(answer).text.split("margin ")[1].split()[0]
    assert f"margin {margin}" in next(x for x in discord.now(call).text.splitlines() if "Vera" in x)
    assert f"@u{BOB}" in discord.now(call).text


async def test_an_amendments_slow_edit_does_not_undo_a_push(bot, discord):
    card = await discord.ask(ANN, "roll", pool="6")
    held = discord.hold("edit")
    await discord.ask(SAM, "fix amend", difficulty=3)
    await asyncio.sleep(0.03)
    await card_of(await discord.press(ANN, card))
    held.set()
    await bot.stop()
    shown = discord.now(card)
    assert (" | " in shown.text, "difficulty 3" in str(shown.body).lower()) == (True, True)
    assert card.buttons[0] not in shown.buttons


async def test_where_the_bot_cannot_view_a_press_still_updates_its_call(bot, discord):
    call = await discord.ask(SAM, "call roll", pool="6")
    hidden = str(int(EVERY_PERMISSION) & ~(1 << 10 | 1 << 3))
    press = await discord.press(ANN, call, app_permissions=hidden)
    await until(lambda: "Vera" in discord.now(call).text and "Dice" in press.text(private=False))
    assert (press.acknowledged.result(), discord.edits) == (DEFER_UPDATE, [])


async def test_a_chart_is_acknowledged_before_it_is_uploaded(bot, discord):
    await discord.ask(ANN, "roll", pool="6")
    for command, options, private in (("odds roll", {"pool": "6"}, True), ("stats", {}, False)):
        held = discord.hold("edit_original")
        exchange = await discord.type(ANN, command, **options)
        assert await exchange.acknowledged == DEFER
        held.set()
        assert (await card_of(exchange)).private == private
