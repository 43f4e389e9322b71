"""Cards stay true when Discord is slow, hangs or refuses, and no dice wait for an edit."""

import asyncio
import itertools

import pytest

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
    assert (" | " in shown.text, "difficulty 3" in shown.text, shown.buttons) == (True, True, [])


async def test_a_hung_edit_hides_no_ones_dice_and_their_answers_become_one_edit(bot, discord):
    call = await discord.ask(SAM, "call roll", pool="6")
    discord.hold("edit")
    presses = [await discord.press(player, call) for player in range(100, 150)]
    cards = await asyncio.gather(*map(card_of, presses))
    assert (all("Dice" in card.text for card in cards), discord.edits) == (True, [])
    await until(lambda: discord.now(call).text.count("margin") == 50)  # after the edit's timeout
    assert len(discord.edits) == 1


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


@pytest.fixture
async def board(bot, discord):
    return await discord.ask(SAM, "game board")


async def test_a_boards_edits_are_five_seconds_apart_and_the_last_change_shows(board, discord):
    for _ in range(20):
        await discord.ask(SAM, "bank add", amount=1)
    await until(lambda: "Bank: 20" in discord.now(board).text)
    times = [at for at, _ in discord.edits]
    assert all(later - earlier >= 5 for earlier, later in itertools.pairwise(times))
    assert 2 <= len(times) <= 3


@pytest.mark.parametrize(
    ("status", "code"),
    [(400, 50083), (403, 50001), (429, 30046), (404, 10008)],
    ids=["archived", "no access", "too old", "deleted"],
)
async def test_a_board_that_cannot_be_edited_costs_no_roll_and_fills_no_log(
    bot, board, discord, stored, status, code
):
    discord.fail("edit", status, code, times=1000)
    await discord.ask(SAM, "bank add", amount=1)
    await until(lambda: "stays as it was" in bot.output)
    for _ in range(30):
        assert "Dice" in (await discord.ask(ANN, "action", pool="10")).text
    await discord.ask(SAM, "bank add", amount=1000)
    assert 1000 - len(discord.faults["_edit"]) <= 10  # discord.py itself tries a 429 five times
    assert (bot.output.count("stays as it was"), "WARNING" in bot.output) == (1, False)

    if code == 10008:
        assert (await stored())["boards"][0]["retired"]
    else:
        await discord.press(ANN, board, button=2)
        await until(lambda: "Bank: 10" in discord.now(board).text)
