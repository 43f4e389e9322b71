"""What Discord's documents say that it will send: hidden channels, no bot user, late replays."""

import asyncio

from tests.loopback import payloads
from tests.loopback.discord import DEFER, MESSAGE, card_of, until
from tests.loopback.payloads import CHANNEL, EVERY_PERMISSION, SERVER, snowflake
from tests.process.conftest import ANN, SAM

CATEGORY, CELLAR = 400, 401
MANAGE_CHANNELS, VIEW_CHANNEL, ADMINISTRATOR = 1 << 4, 1 << 10, 1 << 3


def hidden(channel_id, kind, **fields):
    """As the gateway sends a channel that the bot cannot view."""
    nobody = {"id": str(SERVER), "type": 0, "allow": "0", "deny": str(VIEW_CHANNEL)}
    obscured = {"name": "___hidden___", "flags": 1 << 17, "permission_overwrites": [nobody]}
    return (
        payloads.channel()
        | {"id": str(channel_id), "type": kind, "guild_id": str(SERVER)}
        | obscured
        | fields
    )


async def in_the_cellar(discord):
    await discord.gateway.dispatch("CHANNEL_CREATE", hidden(CATEGORY, 4))
    await discord.gateway.dispatch("CHANNEL_CREATE", hidden(CELLAR, 0, parent_id=str(CATEGORY)))
    member = {
        "user": payloads.user(SAM),
        "roles": [],
        "flags": 0,
        "permissions": str(MANAGE_CHANNELS),
    }
    return {
        "channel": payloads.channel()
        | {"id": str(CELLAR), "name": "cellar", "parent_id": str(CATEGORY)},
        "app_permissions": str(int(EVERY_PERMISSION) & ~(VIEW_CHANNEL | ADMINISTRATOR)),
        "member": member,
    }


async def test_a_game_in_a_hidden_category_gets_its_channels_real_name(host, discord):
    await host.start(discord)
    started = await discord.type_with(
        await in_the_cellar(discord), SAM, "game start", where="category"
    )
    await until(lambda: len(started.shown) == 2)
    assert "**cellar** begins in the category" in started.text(private=False)
    assert "let Tenfold into the channel" in started.text(private=True)


async def test_a_game_that_was_stored_as_hidden_is_renamed(host, discord, stored):
    await host.start(discord)
    cellar = await in_the_cellar(discord)
    await card_of(await discord.type_with(cellar, SAM, "game start", name="___hidden___"))
    assert "### cellar" in (await card_of(await discord.type_with(cellar, SAM, "game show"))).text
    await card_of(await discord.type_with(cellar, SAM, "roll", pool="6"))
    assert (await stored())["games"][0]["name"] == "cellar"


async def test_a_server_without_the_bot_user_is_told_and_given_the_invite_link(host, discord):
    await host.start(discord)
    await asyncio.sleep(2.5)  # discord.py waits this long for servers before it is ready
    there = {"guild_id": "999", "authorizing_integration_owners": {"0": "999"}}
    when = "2026-01-01T00:00:00+00:00"
    thread = {
        **{"id": "77", "type": 11, "name": "side", "parent_id": str(CHANNEL), "owner_id": str(SAM)},
        **{"message_count": 0, "member_count": 1},
        "thread_metadata": {
            "archived": False,
            "auto_archive_duration": 60,
            "archive_timestamp": when,
        },
    }
    refusal = await card_of(await discord.type_with(there | {"channel": thread}, SAM, "bank show"))
    assert all(part in refusal.text for part in ("No game is", "without its bot user", "scope=bot"))
    assert "bot user" not in (await discord.ask(SAM, "bank show")).text


async def test_a_replay_past_its_deadline_spends_nothing(bot, discord, stored):
    payload = payloads.interaction(2, ANN, payloads.command("willpower spend", {}))
    socket = discord.gateway.detach()
    late = await discord.send(payload | {"id": str(snowflake(seconds_ago=10))})
    late.sent -= 10
    await socket.close(code=4000)
    await until(lambda: "after its deadline" in bot.output)
    assert ((await stored())["characters"][0]["willpower"], discord.posted) == (10, [])


async def test_a_host_whose_clock_is_ahead_loses_no_roll(host, discord):
    await host.start(discord)
    kinds = []
    for _ in range(2):
        exchange = await discord.type_with(
            {"id": str(snowflake(seconds_ago=600))}, ANN, "roll", pool="6"
        )
        assert "Dice" in (await card_of(exchange)).text
        kinds.append(exchange.acknowledged.result())
    assert kinds == [DEFER, MESSAGE]  # it asks Discord once, and then knows the difference
