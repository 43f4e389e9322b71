"""The board, and catching up."""

import discord
import pytest


@pytest.fixture
async def board(game):
    return await game.sam.type("game board")


async def test_it_shows_where_the_game_stands_and_follows_each_change(game, board):
    sam, ann = game.sam, game.ann
    call = await sam.type("call roll", pool="1", intent="Listen")
    await ann.press(call, "Roll", 1)
    await ann.act(2, 2)
    await ann.at(game.add_channel("lobby")).type("willpower spend")
    assert board.lines[:-2] == [
        "The Ford",
        "Bank: 1",
        "- Ilse · Willpower 3/3",
        "- Vera · Willpower 4/5",
        "",
        "1 open call",
        "- Listen waits for @Bo",
        "",
        "1 open complication",
    ]
    assert board.lines[-2].startswith("Updated <t:")
    assert f"/{call.messages[0].id})" in board.markdown
    await game.bo.press(call, "Roll", 2)
    assert "call" not in board.text


async def test_nothing_secret_no_npc_and_no_text_from_another_channel_moves_it(game, board):
    await game.sam.type("character create", name="Wolf", npc=True)
    await game.sam.type("condition add", name="Mange", character="Wolf")
    await game.ann.roll(1, secret=True)
    assert game.requests("PATCH", f"/messages/{board.messages[0].id}") == []
    await game.ann.roll(2)
    edits = len(game.requests("PATCH", f"/messages/{board.messages[0].id}"))
    await game.ann.roll(2)
    assert len(game.requests("PATCH", f"/messages/{board.messages[0].id}")) == edits
    await game.sam.at(game.add_thread("plot", type=discord.ChannelType.private_thread.value)).type(
        "call roll", pool="1", intent="HUSH"
    )
    assert "- A roll waits for anyone" in board.lines


async def test_it_names_a_call_from_a_public_thread_of_its_own_channel(game, board):
    await game.sam.at(game.add_thread("side")).type("call roll", pool="1", intent="Listen")
    assert "- Listen waits for @Bo, @Ann" in board.lines


async def test_a_game_of_rolls_has_no_bank_until_it_gets_points(game, board):
    await game.ann.roll(2)
    assert ("Bank" in board.text, board.buttons) == (False, ["Complication", "My turn"])
    await game.sam.type("bank add", amount=1)
    assert ("Bank: 1" in board.lines, "Spend" in board.buttons) == (True, True)


async def test_a_game_of_actions_has_no_complications(game, board):
    await game.ann.act(9)
    assert ("complication" in board.text, board.buttons) == (False, ["Spend", "My turn"])


async def test_a_storyteller_runs_the_pressure_from_its_buttons(game, board):
    sam = game.sam
    assert "nothing to spend" in await game.refused(sam.press(board, "Spend"))
    assert "no open complication" in await game.refused(sam.press(board, "Complication"))
    await game.ann.act(2, 2, 2)
    await game.ann.roll(1, intent="Climb")
    await game.bo.roll(1, secret=True)

    spend = await sam.press(board, "Spend")
    await game.restart()
    assert "whole number" in await game.refused(sam.submit(spend, amount="two"))
    spent = await sam.submit(await sam.press(board, "Spend"), amount="2", reason="Wolves")
    assert spent.public == "Escalation\nWolves\nStoryteller spends 2 points. Bank: 0"
    form = await sam.press(board, "Complication")
    assert len(form.fields["roll"]) == 2
    assert "rolled in #2" in (await sam.submit(form, text="The rope frays")).public
    assert {"Bank: 0", "0 open complications"} <= set(board.lines)


async def test_more_than_25_open_1s_are_paged_before_the_form(game, board):
    for _ in range(3):
        await game.ann.roll(*[1] * 10, pool="1", times=10)
    which = await game.sam.press(board, "Complication")
    await game.sam.press(which, "Older")
    assert (
        "rolled in #2."
        in (await game.sam.submit(await game.sam.choose(which, "#2 "), text="Noise")).public
    )
    listed = await game.bo.read_all(await game.bo.type("complication list"), "Older")
    assert listed.count("Roll #") == 29


@pytest.mark.parametrize("by", ["game board", "game unlink"])
async def test_a_game_has_one_board_and_only_where_it_is_played(game, board, by):
    await game.sam.type(by)
    assert (board.lines, board.buttons) == (
        ["This board is no longer in use, and can be unpinned."],
        [],
    )
    assert "no longer in use" in await game.refused(game.ann.press_late(board, "My turn"))


async def test_it_catches_up_after_a_restart(game, board):
    game.env.inject_error("PATCH", "/channels/*/messages/*", status=400, code=50083)
    await game.sam.type("bank add", amount=3)
    assert "Bank: 0" in board.lines
    await game.restart()
    assert "Bank: 3" in board.lines


async def test_a_press_updates_it_even_where_edits_are_refused(game, board):
    game.env.inject_error("PATCH", "/channels/*/messages/*", status=403, code=50001, times=None)
    await game.sam.type("bank add", amount=3)
    assert (await game.ann.press(board, "My turn")).private == "Nothing is waiting on you."
    assert "Bank: 3" in board.lines


async def test_my_turn_lists_what_waits_on_each_user(game, board):
    sam, ann = game.sam, game.ann
    await ann.type("talent add", name="Eye", tier="pair", effect="insight")
    await sam.type("call roll", pool="1", intent="For Bo", player=game.bo)
    await sam.type("call roll", pool="2", intent="Listen")
    await game.bo.type("call propose", intent="Swim")
    roll = await ann.roll(1, intent="Climb")
    await ann.act(9, 9)
    turn = await ann.press(board, "My turn")
    assert turn.lines[:9] == [
        "Waiting on you",
        "Calls that you can answer",
        "- Listen · 2 dice",
        "",
        "Rolls that you can still push",
        "- #1 Vera · Climb · Failure",
        "",
        "Talents that you have not chosen yet",
        "- #2 Vera · Success",
    ]
    assert f"/{roll.messages[0].id})" in turn.markdown
    assert "\n".join(turn.lines[1:]) in (await ann.type("game show")).private
    assert (await sam.press(board, "My turn")).lines[1:6] == [
        "Proposals that need stakes",
        "- Swim",
        "",
        "Complications that you can use",
        "- #1 Vera · Climb · Failure",
    ]
