"""Conditions, and taking the price."""

import pytest


async def test_a_price_becomes_a_condition_reaches_the_pool_and_board_and_follows_a_void(game):
    sam, ann = game.sam, game.ann
    board, action = await sam.type("game board"), await ann.act(7, price="soaked")
    form = await ann.press(action, "Take the price")
    assert form.fields["name"] == "Soaked"
    assert "will be public" in form.result.modal["components"][0]["description"]
    await game.restart()
    taken = await ann.submit(form, dice=["-1"])
    assert (
        taken.last.public
        == "Vera takes a Condition: Soaked\n-1 die on every pool that names a trait"
    )
    assert "taken already" in await game.refused(sam.press_late(action, "Take the price"))

    roll = await ann.roll(2, 2, pool="dex")
    assert roll.pool == "Dexterity 3 - 1 (Soaked)"
    assert "- Vera · Willpower 5/5 · Soaked (-1 die)" in board.lines

    voided = await sam.type("fix void", roll="1")
    assert ("The Condition Soaked is cleared." in voided.lines, "Soaked" in board.text) == (
        True,
        False,
    )
    assert (await ann.roll(2, 2, 2, pool="dex")).pool == "Dexterity 3"
    await ann.push(roll, 2, 2, 2)
    assert roll.pool == "Dexterity 3 - 1 (Soaked)"  # it keeps what it was made under

    await sam.press(voided, "Undo")
    assert "Soaked" in board.text


async def test_it_shows_in_calls_saved_pools_suggestions_odds_and_sheets(game):
    ann = game.ann
    await ann.type("saved add", name="shoot", pool="dex + firearms")
    await game.sam.type(
        "condition add", name="Lamed", dice=-2, traits="dex", note="Rest", character="Vera"
    )
    call = await game.sam.type("call roll", pool="dex")
    assert (await ann.press(call, "Roll", 2)).pool == "Dexterity 3 - 2 (Lamed)"
    card = await ann.roll(2, 2, 2, 2, pool="shoot")
    assert (
        await ann.roll(2, 2, 2, 2, pool=card.pool)
    ).pool == "Dexterity 3 + Firearms 3 - 2 (Lamed)"
    assert (await ann.roll(2, 2, pool="int")).pool == "Intelligence 2"
    assert "shoot - 2 (Lamed): 4 dice" in await ann.suggestions("roll", "pool", "shoot")
    assert "Dexterity 3 - 2 (Lamed) · 1 die" in (await ann.type("odds roll", pool="dex")).text
    assert "Conditions Lamed (-2 dice: Dexterity)" in (await ann.type("character show")).text
    assert "Lamed (-2 dice)" in (await game.bo.type("game show")).text


async def test_it_can_strain_an_action_but_leaves_a_core_roll_its_last_die(game):
    await game.bo.type("condition add", name="Broken", dice=-5)
    assert (await game.bo.roll(2, pool="dex")).pool == "Dexterity 2 - 1 (Broken)"
    assert "Under strain" in (await game.bo.act(2, pool="dex")).text
    assert (await game.bo.roll(2, 2, pool="2")).pool == "2 dice"


async def test_adding_a_name_again_changes_it_and_fifteen_is_the_most(game):
    ann = game.ann
    for n in range(15):
        await ann.type("condition add", name=f"Wound {n}", dice=1)
    assert "up to 15" in await game.refused(ann.type("condition add", name="More"))
    assert (
        "It was: Wound 0 (+1 die)"
        in (await ann.type("condition add", name="wound 0", dice=-1)).public
    )
    assert len(await ann.suggestions("condition clear", "name")) == 15
    assert "no longer has" in (await ann.type("condition clear", name="WOUND 0")).public
    assert "no such Condition" in await game.refused(ann.type("condition clear", name="Wound 0"))


async def test_it_applies_only_where_it_was_added(game):
    side, lobby = game.add_channel("side"), game.ann.at(game.add_channel("lobby"))
    await game.manager.at(side).type("game start", name="Ashes")
    await game.ann.type("condition add", name="Soaked", dice=-1)
    assert (await lobby.type("condition add", name="Brave", dice=1)).public == ""
    assert (await lobby.roll(2, 2, 2, 2, pool="dex")).pool == "Dexterity 3 + 1 (Brave)"
    assert (await game.ann.at(side).roll(2, 2, 2, pool="dex")).pool == "Dexterity 3"
    assert "Brave" not in (await game.sam.type("character show", character="Vera")).text


async def test_a_void_brings_back_the_condition_that_its_price_replaced(game):
    await game.ann.type("condition add", name="Hurt", dice=-1)
    form = await game.sam.press(await game.ann.act(2), "Take the price")
    await game.sam.submit(form, name="Hurt", dice=["-2"])
    await game.sam.type("fix void")
    assert (await game.ann.roll(2, 2, pool="dex")).pool == "Dexterity 3 - 1 (Hurt)"


async def test_an_undo_does_not_bring_back_a_condition_that_was_cleared(game):
    await game.ann.submit(
        await game.ann.press(await game.ann.act(2), "Take the price"), name="Hurt"
    )
    await game.ann.type("condition clear", name="Hurt")
    await game.sam.press(await game.sam.type("fix void"), "Undo")
    assert "Hurt" not in (await game.ann.type("character show")).text


@pytest.mark.parametrize("whose", ["secret", "npc"])
async def test_a_secret_or_an_npcs_price_is_taken_in_private(game, whose):
    await game.sam.type("character create", name="Wolf", npc=True)
    options = {"character": "Wolf"} if whose == "npc" else {"character": "Vera", "secret": True}
    form = await game.sam.press(await game.sam.act(2, **options), "Take the price")
    assert (await game.sam.submit(form, name="Hurt")).last.public == ""
    assert "Hurt" not in (await game.bo.type("log")).text


async def test_the_button_needs_a_character_and_a_price_that_applies(game):
    assert (await game.ann.act(9)).buttons == (await game.sam.act(2)).buttons == []


async def test_among_several_actions_the_form_asks_whose_price(game):
    card = await game.ann.act(2, 9, 7, pool="1", times=3, price="x" * 51)
    form = await game.ann.press(card, "Take the price")
    assert (list(form.fields["roll"].values()), form.fields["note"]) == (["1", "3"], "x" * 51)
    await game.ann.submit(form, roll=["3"], name="Hurt")
    assert "#3 Success at a cost · price taken" in card.lines
