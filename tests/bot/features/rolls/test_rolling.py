import pytest


@pytest.mark.parametrize("place", ["channel", "thread", "forum post", "DM"])
async def test_roll_6_needs_no_setup(world, place):
    where = {
        "channel": lambda: world.channel,
        "thread": lambda: world.add_thread("side"),
        "forum post": lambda: world.add_thread("post", world.server.create_forum_channel("forum")),
        "DM": lambda: None,
    }[place]()
    card = await world.ann.at(where).roll(2, 3, 4, 5, 6, 7)
    assert card.public.splitlines() == [
        "@Ann",
        "Comfortable success",
        "Dice: 7 6 5 4 3 2",
        "2 successes · margin +1",
        "A push has a 57.5% chance to make it exceptional.",
        "6 dice",
        "[Spend 1 Willpower: +3 dice]",
    ]
    await world.ann.at(where).push(card, 2, 2, 2)
    assert "Dice: 7 6 5 4 3 2 | 2 2 2" in card.lines


async def test_a_failure_says_that_it_is_the_storytellers_call(world):
    assert "Storyteller's call" in (await world.ann.roll(2)).public


@pytest.mark.parametrize(
    ("command", "options", "says"),
    [
        ("roll", {"pool": "6 2"}, "Try 6 vs 2 or 6 + 2"),
        ("roll", {"pool": "6 vs 2", "difficulty": 3}, "disagree"),
        ("roll", {"pool": "dex + firarms"}, "Try dex + Firearms"),
        ("roll", {"pool": "dex - 3"}, "1 to 30 dice"),
        ("roll", {"pool": "31"}, "1 to 30 dice"),
        ("roll", {"pool": "4 dire"}, "/action"),
        ("roll", {"pool": "4", "intent": "x" * 201}, "200 characters"),
        ("roll", {"pool": "4", "character": "Ilse"}, "Ilse belongs to @Bo"),
        ("roll", {"pool": "4", "character": "Olga"}, "no character called “Olga”"),
        ("roll", {"pool": "dex", "character": "(no character)"}, "/character create"),
        ("action", {"pool": "4 vs 2"}, "/roll"),
        ("action", {"pool": "4 dire", "risk": "risky"}, "disagree"),
        ("action", {"pool": "4", "price": "x" * 201}, "200 characters"),
        ("action", {"pool": "9" * 250}, "99"),
        ("odds roll", {"pool": "31"}, "1 to 30 dice"),
        ("odds action", {"pool": "5d6"}, "d10"),
    ],
)
async def test_bad_input_rolls_nothing(game, command, options, says):
    assert says in await game.refused(game.ann.type(command, **options))


async def test_modifiers_are_added_before_the_cap_or_strain(game):
    assert "strain" not in (await game.ann.act(1, pool="1 - 2 + 2")).text
    assert await game.sam.bank() == 0
    for pool in ("2 - 3", "0"):
        assert "Under strain" in (await game.ann.act(3, pool=pool)).text
    assert await game.sam.bank() == 2
    capped = await game.ann.act(*range(1, 11), pool="9 + 3 - 1")
    assert "The pool of 11 was capped at 10 dice." in capped.lines


async def test_unstated_stakes_stay_unstated_and_a_success_avoids_the_price(game):
    assert (await game.ann.act(5)).lines[1:4] == [
        "Trouble",
        "Dice: 5",
        "#1 · 1 die",
    ]
    assert "The price is avoided: a wound." in (await game.ann.act(9, price="a wound")).lines


async def test_neither_system_borrows_from_the_other(game):
    assert "point" not in (await game.ann.roll(2, 2)).text
    action = await game.ann.act(1, 9)
    assert ("complication" in action.text, action.buttons) == (False, [])
    assert await game.sam.bank() == 0


async def test_an_npc_gives_nothing_when_its_storyteller_rolls_it(game):
    for person in (game.sam, game.ann):
        await person.type("character create", name="Wolf", npc=True)
    assert "1 complication" not in (await game.sam.roll(1, character="Wolf")).lines
    await game.sam.act(2, 2, character="Wolf")
    assert await game.sam.bank() == 0
    assert "0 open complications" in (await game.sam.type("complication list")).text

    assert (await game.ann.act(9)).lines[0].startswith("Vera")  # an NPC does not become active
    await game.ann.act(2, 2, character="Wolf")
    assert await game.sam.bank() == 1


async def test_pool_suggestions(game):
    suggestions = game.ann.suggestions
    assert await suggestions("roll", "pool", "dex + fire") == {
        "Dexterity + Firearms: 6 dice": "dex + fire"
    }
    assert list((await suggestions("roll", "pool", "dex + in")).values())[:2] == [
        "dex + in",
        "dex + Intelligence",
    ]
    assert await suggestions("roll", "pool", "dex", character="(no character)") == {"dex": "dex"}
    assert await suggestions("roll", "pool", "6 # " + "x" * 97) == {}
    assert list(await suggestions("roll", "pool", "dex # " + "x" * 94)) == ["dex # " + "x" * 94]
    pasted = await game.ann.roll(2, 2, 2, 2, 2, 2, pool="Dexterity + Firearms: 6 dice")
    assert pasted.pool == "Dexterity 3 + Firearms 3"


async def test_a_saved_pool_is_a_term_and_a_suggestion(game):
    ann = game.ann
    await ann.type("saved add", name="Shoot", pool="dex + fire + 1 scope")
    await ann.type("character set", traits="dex 1")
    assert "Shoot: 5 dice" in await ann.suggestions("roll", "pool", "sh")
    card = await ann.roll(2, 2, 2, 2, pool="shoot - 1")
    assert card.pool == "Dexterity 1 + Firearms 3 + 1 (scope) - 1"
    assert "Shoot = Dexterity + Firearms + 1 (scope)" in (await ann.type("saved list")).private
    assert "only dice" in await game.refused(ann.type("saved add", name="Aim", pool="4 vs 2"))
    assert list(await ann.suggestions("saved remove", "name")) == ["Shoot"]
    await ann.type("saved remove", name="shoot")
    assert "saved pool called “shoot”" in await game.refused(ann.type("roll", pool="shoot"))


async def test_talents_are_listed_shown_as_available_and_removed(game):
    ann = game.ann
    await ann.type("talent add", name="Eye", tier="four", effect="insight", text="Sees the trick")
    await ann.type("talent add", name="Grace", tier="pair", effect="reach", prefers="quality")
    assert (
        "Eye · Four or more tier · insight\nSees the trick" in (await ann.type("talent list")).text
    )
    assert (await ann.act(6, 6, 6, 10, 10)).lines[3:] == [
        "High match: triple of 6s, minor",
        "High match: pair of 10s, strong.",
        "#1 · 5 dice",
        "[Use a Talent]",
    ]
    assert "Talent" not in (await ann.act(9, 7)).text
    assert list(await ann.suggestions("talent remove", "name", "gr")) == ["Grace"]
    await ann.type("talent remove", name="grace")
    assert "Choose Eye" in await game.refused(ann.type("talent remove", name="grace"))
