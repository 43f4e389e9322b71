"""A price on a Core Roll, and a price that is taken as marks."""

import pytest


async def test_a_core_rolls_price_applies_on_a_failure(game):
    avoided, failed = await game.ann.roll(6, price="a fall"), await game.ann.roll(2, price="a fall")
    assert (
        "The price is avoided: a fall." in avoided.lines,
        "Take the price" in avoided.buttons,
    ) == (True, False)
    assert ("Price: a fall" in failed.lines, "Storyteller's call" in failed.text) == (True, False)
    form = await game.ann.press(failed, "Take the price")
    assert list(form.fields) == ["name", "dice", "traits", "note"]  # no word of tracks
    assert "Vera takes a Condition: A fall" in (await game.ann.submit(form)).public
    await game.ann.push(failed, 6, 6, 6)
    assert "The price was taken, and that stands." in failed.lines


async def test_a_push_that_succeeds_lifts_an_untaken_price(game):
    card = await game.ann.roll(2, price="a fall")
    await game.ann.push(card, 6, 2, 2)
    assert "No price applies" in await game.refused(game.ann.press_late(card, "Take the price"))


@pytest.mark.parametrize("system", ["roll", "action"])
async def test_a_price_can_mark_a_track_which_a_void_takes_back(game, system):
    await game.ann.type("track add", name="Wounds", size=5, character="Vera")
    card = await game.ann.type(system, [2], pool="1", price="a cut")
    form = await game.ann.press(card, "Take the price")
    taken = await game.ann.submit(form, marks=[form.fields["marks"]["+2 on Vera · Wounds 0/5"]])
    assert ("Wounds 2/5" in taken.last.public, "Condition" in taken.text) == (True, False)
    assert "The price has been taken: Wounds +2" in card.lines
    assert "Wounds 0/5" in (await game.sam.type("fix void")).public


async def test_on_a_card_of_several_it_asks_which_roll_first(game):
    card = await game.ann.roll(2, 6, 3, pool="1", times=3, price="a fall")
    menu = await game.ann.press(card, "Take the price")
    assert [label[:2] for label in menu.options] == ["#1", "#3"]
    await game.ann.submit(await game.ann.choose(menu, "#3"))
    assert ["price taken" in line for line in card.lines[2:8:2]] == [False, False, True]


@pytest.mark.parametrize("price", ["HUSH", "HUSH " * 20])
async def test_the_form_carries_no_words_out_of_a_private_channel(game, price):
    vault = game.add_private_channel("vault", game.ann, game.sam)
    await game.sam.at(vault).type("game link", game="The Ford")
    await game.ann.at(vault).roll(2, price=price)
    form = await game.ann.choose(await game.ann.type("game show"), "Take the price")
    assert (form.fields["name"], form.fields["note"]) == ("", "")
