"""A sheet can be played from its card."""


async def test_roll_takes_an_attribute_a_skill_a_modifier_and_a_difficulty(game):
    await game.ann.type("character create", name="Edda")
    sheet = await game.ann.type("character show", character="Vera")
    assert sheet.buttons == ["Roll", "Edit", "Add a Talent"]
    form = await game.ann.press(sheet, "Roll")
    await game.restart()
    picked = {"first": ["Dexterity"], "skill": ["Animal Handling"], "difficulty": ["2"]}
    card = await game.ann.submit(form, 6, 2, 2, 2, modifier="-1 rain", **picked)
    assert "Dexterity 3 + Animal Handling 2 - 1 (rain)" in card.public
    assert ("Vera" in card.public, "margin -1" in card.public) == (True, True)


async def test_roll_takes_a_saved_pool_in_the_other_system(game):
    await game.bo.type("saved add", name="hop", pool="dex")
    sheet = await game.bo.type("character show")
    picked = {"first": ["hop"], "system": ["action"]}
    card = await game.bo.submit(await game.bo.press(sheet, "Roll"), 2, 3, 4, modifier="1", **picked)
    assert "Trouble" in card.public
    attempt = game.bo.submit(await game.bo.press(sheet, "Roll"), difficulty=["2"], **picked)
    assert "no difficulty" in await game.refused(attempt)


async def test_an_attribute_that_is_not_rated_yet_is_asked_for(game):
    form = await game.bo.press(await game.bo.type("character show"), "Roll")
    refused = await game.bo.submit(form, first=["Wits"])
    card = await game.bo.submit(await game.bo.press(refused, "Add"), 6, rating1="1")
    assert "Wits 1" in card.public


async def test_saved_pools_that_are_too_many_to_list_are_typed(game):
    for letter in "abcdefghijklmnopq":
        await game.bo.type("saved add", name=f"go {letter}", pool="1")
    form = await game.bo.press(await game.bo.type("character show"), "Roll")
    assert "Ilse" in (await game.bo.submit(form, 6, first="go q")).public


async def test_an_empty_sheet_leads_to_its_traits_and_a_talent(game):
    made = await game.ann.type("character create", name="Edda")
    assert "Press Edit" in made.text
    await game.refused(game.bo.press(made, "Edit"))
    sheet = await game.ann.type("character show")
    assert ("Press Edit" in sheet.text, sheet.buttons) == (True, ["Edit", "Add a Talent"])
    await game.ann.submit(await game.ann.press(sheet, "Edit"), traits="Wits 2")
    form = await game.ann.press(sheet, "Add a Talent")
    await game.ann.submit(form, name="Eye", effect="insight", text="A hint")
    card = await game.ann.act(9, 9, pool="wits")
    assert "A hint" in (await game.ann.press(card, "Eye")).public


async def test_a_storyteller_gets_no_buttons_on_a_players_sheet(game):
    assert (await game.sam.type("character show", character="Vera")).buttons == []
