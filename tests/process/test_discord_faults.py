"""Discord drops the line, repeats itself and refuses."""

import asyncio

from tests.loopback import payloads
from tests.loopback.discord import card_of, until
from tests.process.conftest import ANN, SAM


async def test_a_dropped_gateway_resumes_and_catches_up(bot, discord, stored):
    socket = discord.gateway.detach()
    missed = await discord.type(ANN, "roll", pool="6")
    await socket.close(code=4000)
    await until(lambda: missed.shown or discord.posted)
    assert (discord.gateway.resumes, len(discord.gateway.identifies)) == (1, 1)
    assert "Dice" in (await discord.ask(ANN, "roll", pool="6")).text
    assert len((await stored())["rolls"]) == 2


async def test_an_interaction_delivered_twice_has_one_effect(host, bot, discord, stored):
    first = await discord.type(ANN, "roll", pool="6", willpower=True)
    await discord.send(first.payload)
    await card_of(first)

    # A new process remembers nothing, so this time storage has to notice.
    await bot.stop()
    bot = await host.start(discord)
    await discord.send(first.payload)
    await until(lambda: "delivered again" in bot.output)
    rows = await stored()
    assert (len(first.shown), len(rows["rolls"])) == (1, 1)
    assert [entry["amount"] for entry in rows["willpower_entries"]] == [10, -1]


async def test_refused_answers_never_roll_or_charge_again(bot, discord, stored):
    for status in (429, 502):
        discord.fail("callback", status)
        assert "Dice" in (await discord.ask(ANN, "roll", pool="6")).text

    # The token has expired: a public roll is posted by the bot itself, and a secret one is not.
    discord.fail("callback", 404, 10062, times=4)
    await discord.type(ANN, "roll", pool="6", secret=True)
    await until(lambda: len(discord.faults["_callback"]) == 2)
    await discord.type(ANN, "roll", pool="6", intent="Late")
    await until(lambda: discord.posted)
    [posted] = discord.posted
    assert "Late" in posted.text
    assert (await discord.ask(ANN, "log")).text.count("**not shown**") == 1

    discord.fail("callback", 404, 10008)  # the card's edit
    assert " | " in (await card_of(await discord.press(ANN, posted))).text
    rows = await stored()
    assert (len(rows["rolls"]), len(rows["pushes"])) == (4, 1)
    assert rows["characters"][0]["willpower"] == 9


async def test_an_answer_that_arrived_despite_its_error_is_shown_once(bot, discord, stored):
    discord.fail("callback", 502, after_effect=True)
    exchange = await discord.type(ANN, "roll", pool="6")
    card = await card_of(exchange)
    await bot.stop()  # which lets discord.py's second try run its course
    [roll] = (await stored())["rolls"]
    assert (exchange.shown, discord.posted, roll["message_id"]) == ([card], [], card.id)


async def test_ten_presses_at_one_instant_buy_one_push(bot, discord, stored):
    card = await discord.ask(ANN, "roll", pool="6")
    presses = [await discord.press(ANN, card) for _ in range(10)]
    cards = await asyncio.gather(*map(card_of, presses))
    assert sorted(card.private for card in cards) == [False] + [True] * 9
    rows = await stored()
    assert (len(rows["pushes"]), rows["characters"][0]["willpower"]) == (1, 9)


async def test_a_user_install_rolls_in_a_group_dm_and_on_a_strangers_server(bot, discord):
    async def ask(command, changes, **options):
        payload = payloads.interaction(2, ANN, payloads.command(command, options))
        payload |= {"authorizing_integration_owners": {"1": str(ANN)}, **changes}
        return await card_of(await discord.send({k: v for k, v in payload.items() if v}))

    group = {"id": "77", "type": 3, "name": "friends", "owner_id": str(SAM), "recipients": []}
    in_group = {"guild_id": None, "member": None, "user": payloads.user(ANN), "channel": group}
    await ask("character create", in_group, name="Oda", traits="dex 4")
    assert "**Oda**" in (await ask("roll", in_group, pool="dex")).text
    assert "93.75% to succeed" in (await ask("odds roll", in_group, pool="dex")).text

    # Ten dice lack a low match one time in seven, so twenty rolls will have one.
    elsewhere = {"guild_id": "999", "channel": payloads.channel() | {"id": "998"}}
    cards = [await ask("action", elsewhere, pool="10") for _ in range(20)]
    assert any("Storyteller gains" in card.text for card in cards)
    assert not any(card.buttons for card in cards)
