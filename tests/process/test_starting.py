"""A start that cannot work says why in one line, and uses none of Discord's daily connections."""

import asyncio
import sys
from types import SimpleNamespace

import pytest
from sqlalchemy import text

from bot.service.running import pause_before_connecting
from storage.upkeep import backups
from tests.certificates import self_signed
from tests.databases import sqlite_only
from tests.loopback.discord import until
from tests.loopback.payloads import TOKEN


async def failure(host, discord, **settings):
    bot = await host.launch(discord, **settings)
    assert await bot.ended() == 1
    [line, *others] = [line for line in bot.output.splitlines() if " INFO " not in line]
    assert others == [], bot.output
    assert TOKEN not in bot.output
    return line


async def test_no_token_gives_the_steps_and_mentions_the_demo(host, discord):
    bot = await host.launch(discord, DISCORD_TOKEN="")
    assert await bot.ended() == 1
    parts = ("DISCORD_TOKEN", "Default Install Settings", "Reset Token", "tenfold demo")
    assert [part for part in parts if part not in bot.output] == []


@sqlite_only
@pytest.mark.skipif(sys.platform == "win32", reason="Windows always has its own store")
async def test_a_missing_certificate_store_is_not_blamed_on_the_network(host):
    _, tls = self_signed(host.folder)
    nowhere = dict.fromkeys(("SSL_CERT_FILE", "SSL_CERT_DIR"), str(host.folder / "nowhere"))
    async with await asyncio.start_server(lambda *_: None, "127.0.0.1", 0, ssl=tls) as server:
        secure = SimpleNamespace(port=server.sockets[0].getsockname()[1])
        line = await failure(host, secure, LOOPBACK_SCHEME="https", **nowhere)
    assert ("no certificate store" in line, "network" in line) == (True, False)


async def test_a_wrong_token(host, discord):
    line = await failure(host, discord, DISCORD_TOKEN=f"{TOKEN}x")
    assert ("Reset Token" in line, discord.gateway.identifies) == (True, [])


@pytest.mark.parametrize(("code", "fix"), [(4004, "Reset Token"), (4011, "TENFOLD_SHARD_COUNT")])
async def test_a_final_close_is_not_retried(host, discord, code, fix):
    discord.gateway.close_on_identify = code
    assert fix in await failure(host, discord)
    assert len(discord.gateway.identifies) == 1


@sqlite_only
async def test_a_data_folder_that_cannot_be_written(host, discord):
    (host.folder / "file").touch()  # permissions would not stop root
    line = await failure(host, discord, TENFOLD_DATA=str(host.folder / "file" / "data"))
    assert ("cannot be written" in line, "TENFOLD_DATA" in line, discord.gateway.identifies) == (
        True,
        True,
        [],
    )


@sqlite_only
@pytest.mark.parametrize("in_header", [True, False])
async def test_a_damaged_file_is_left_as_it_is(host, discord, database, in_header):
    page_of_rolls = text("SELECT rootpage FROM sqlite_master WHERE name = 'rolls'")
    offset = (
        0 if in_header else 4096 * (await database.read(lambda tx: tx.value(page_of_rolls)) - 1)
    )
    whole = backups.manual(database.path).read_bytes()
    damaged = whole[:offset] + b"x" * 100 + whole[offset + 100 :]
    host.database_file.parent.mkdir()
    host.database_file.write_bytes(damaged)
    assert "tenfold restore" in await failure(host, discord)
    # Past the header, in which opening a file notes its journal mode.
    is_unchanged = host.database_file.read_bytes()[100:] == damaged[100:]
    assert (is_unchanged, discord.gateway.identifies) == (True, [])
    assert (await host.tenfold("check"))[0] == 1


async def test_a_database_from_a_newer_release(host, discord, database):
    newer = text("UPDATE alembic_version SET version_num = '9999'")
    await database.write(None, lambda tx: tx.rows(newer))
    line = await failure(host, discord, TENFOLD_DATA=str(host.folder))
    assert ("newer release. Upgrade" in line, discord.gateway.identifies) == (True, [])


async def test_an_unusable_database_address_does_not_show_its_password(host, discord):
    for url in (
        "mysql://me:HUSH@127.0.0.1/db",
        f"postgresql://me:HUSH@127.0.0.1:{discord.port}/db",
    ):
        line = await failure(host, discord, TENFOLD_DATABASE_URL=url)
        assert ("TENFOLD_DATABASE_URL" in line, "HUSH" in line) == (True, False)


async def test_a_start_waits_when_few_connections_are_left(host, discord):
    discord.connections_left = 20
    bot = await host.launch(discord)
    await until(lambda: "waits 3600 seconds" in bot.output)
    assert (await bot.stop(), discord.gateway.identifies) == (0, [])


@pytest.mark.parametrize("shards", [1, 16])
def test_a_day_of_restarting_in_a_loop_leaves_connections_over(shards):
    now, left, day = 0, 1000, 86_400
    while (now := now + 1 + pause_before_connecting(1000, left, day - now, shards)) < day:
        left -= shards
    assert 20 <= left < 100


async def test_the_start_up_log_and_the_shard_settings(host, discord):
    bot = await host.start(discord, TENFOLD_SHARD_COUNT="4", TENFOLD_SHARD_IDS="2")
    [identify] = discord.gateway.identifies
    assert (identify["shard"], identify["intents"]) == ([2, 4], 1)
    await until(lambda: "oauth2/authorize" in bot.output and "Data is in" in bot.output)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux spells paths by the locale")
async def test_a_data_folder_that_the_locale_cannot_spell(host, discord):
    (host.folder / ".env").write_text("TENFOLD_DATA=dätä", encoding="utf-8")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "LANG=C.UTF-8" in await failure(host, discord, TENFOLD_DATA="", **ascii_only)
