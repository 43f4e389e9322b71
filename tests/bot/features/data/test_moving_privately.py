"""What a move must not give away, hand to another author, or read in a new way."""

import json

from tests.bot.features.data.test_moving import end, exported, on_another_server
from tests.databases import contents


async def move(game):
    data = await exported(game.sam)
    await end(game)
    return await game.sam.type("game import", file=("g.json", data))


async def carry_on(person, card, name):
    await person.press(await person.press(card, "Take my character"), f"Carry on with {name}")


async def test_a_note_is_read_by_those_who_could_read_it_before(game):
    back = game.sam.at(game.add_private_channel("back", game.sam))
    await back.type("game link", game="The Ford")
    await back.type("condition add", name="Marked", note="HUSH", character="Ilse")
    await game.sam.type("condition add", name="Wet", note="From the rain", character="Ilse")
    await carry_on(game.bo, await move(game), "Ilse")
    sheet = (await game.bo.type("character show")).text
    assert ("Marked" in sheet, "HUSH" in sheet, "From the rain" in sheet) == (True, False, True)
    assert "HUSH" in (await game.sam.type("character show", character="Ilse")).text


async def test_a_secret_prices_note_does_not_pass_to_another_player(game):
    roll = await game.ann.act(6, 2, secret=True, price="Debt")
    await game.ann.submit(await game.ann.press(roll, "Take the price"), note="HUSH")
    await move(game)
    await game.bo.press(
        await game.sam.type("character give", player=game.bo, character="Vera"), "Accept"
    )
    sheet = (await game.bo.type("character show")).text
    assert ("Debt" in sheet, "HUSH" in sheet) == (True, False)


async def test_a_note_stays_its_authors_data(game):
    ann = game.ann
    await ann.type("condition add", name="Lamed", note="ANN fell")
    await carry_on(ann, await move(game), "Vera")
    await game.sam.press(await game.sam.type("privacy forget"), "Forget me")
    assert "ANN fell" in (await ann.type("character show")).text
    await game.bo.press(await ann.type("character give", player=game.bo), "Accept")
    await ann.press(await ann.type("privacy forget"), "Forget me")
    assert "ANN fell" not in str(await contents(game.database))


async def test_taking_a_character_from_an_ended_game_leaves_its_roster_whole(game):
    await game.ann.type("condition add", name="Lamed", dice=-1)
    sam, ann = on_another_server(game, game.sam, game.ann)
    card = await sam.type("game import", file=("g.json", await exported(game.sam)))
    await sam.press(await sam.type("game end"), "End the game")
    assert "stay in its export" in (await ann.press(card, "Take my character")).public
    [file] = (await sam.type("game export", game="The Ford", history=False)).files.values()
    kept = json.loads(file)
    assert [each["name"] for each in kept["characters"] + kept["conditions"]] == [
        "Ilse",
        "Vera",
        "Lamed",
    ]


async def test_a_saved_pools_lost_skill_is_not_translated(game):
    ann = game.ann
    await ann.type("character set", traits='"Vigilance" 2, Awareness 3')
    await ann.type("saved add", name="watch", pool="dex + Vigilance")
    form = await ann.type("character edit")
    await ann.submit(form, traits=form.fields["traits"].replace("Vigilance 2", ""))
    sam, there = on_another_server(game, game.sam, ann)
    await there.press(
        await sam.type("game import", file=("g.json", await exported(game.sam))),
        "Take my character",
    )
    assert "Dexterity + Vigilance" in (await there.type("saved list")).text
