"""Whole evenings, as they would be played."""


async def test_a_first_game_across_a_restart(world):
    sam, ann = world.sam, world.ann
    await sam.type("game start")
    await ann.type(
        "character create", name="Vera", composure=3, resolve=2, traits="dex 3, Firearms 3"
    )

    shot = await ann.roll(3, 6, 8, 10, 1, 7, pool="dex + firearms # Take the shot")
    assert shot.public.splitlines() == [
        "Vera · Dexterity 3 + Firearms 3 · Take the shot",
        "Exceptional success",
        "5 successes against difficulty 1: margin +4",
        "Dice: 3 6 8 10 1 7",
        "1 complication",
        "Willpower 5/5 ●●●●●",
        "[Spend 1 Willpower: +3 dice]",
    ]

    slip = await ann.roll(6, 3, pool="dex - 1 rain", difficulty=2)
    assert "Failure" in slip.lines
    assert "A push has an 87.5% chance to succeed" in slip.lines
    await world.restart()
    pushed = await ann.push(slip, 1, 10, 7)
    assert slip.lines == [
        "Vera · Dexterity 3 - 1 (rain)",
        "Comfortable success",
        "4 successes against difficulty 2: margin +2. Pushed from Failure",
        "Dice: 6 3 | 1 10 7",
        "1 complication",
        "Willpower 4/5 ●●●●○",
    ]
    assert pushed.last.public == (
        "Vera pushes: now Comfortable success, with 1 new complication. Willpower 4/5"
    )

    crossing = await ann.at(world.add_thread("the ford")).act(
        *(2, 8, 7, 8, 4, 2),
        pool="5 + 1 rope vs dire serious # Cross the ford",
        price="you may lose the relic",
    )
    assert crossing.public.splitlines() == [
        "Vera · 5 + 1 (rope) · Cross the ford",
        "Success at a cost",
        "Highest die 8 · Dire · Serious: you may lose the relic",
        "Dice: 8 8 7 4 2 2",
        "High match: pair of 8s, standard",
        "Low match: pair of 2s",
        "Storyteller gains 1 point. Bank: 1",
    ]

    spent = await sam.type("bank spend", amount=1, reason="The river rises")
    assert spent.public == "Escalation\nThe river rises\nStoryteller spends 1 point. Bank: 0"


async def test_a_live_core_roll_evening(game):
    sam, ann, bo = game.sam, game.ann, game.bo

    call = await sam.type("call roll", pool="dex + animal handling", difficulty=2, intent="Ride!")
    ilse = (await bo.press(call, "Roll", 1, 6)).last
    assert ilse.lines[:2] == [
        "Ilse · Dexterity 2 + Animal Handling 0 (untrained) · Ride!",
        "Failure",
    ]
    await ann.press(call, "Roll", 6, 7, 8, 2, 2)
    assert call.lines[3:5] == ["Vera: Comfortable success, margin +1", "Ilse: Failure, margin -1"]

    await bo.push(ilse, 10, 10, 3)
    assert call.lines[3] == "Ilse: Exceptional success, margin +3"
    used = await sam.type("complication use", text="A stirrup snaps")
    assert "A stirrup snaps\nFrom a 1 that Ilse rolled" in used.public

    await ann.type("saved add", name="shoot", pool="dex + firearms")
    mistake = await ann.roll(2, 2, 3, 3, 4, 4, 1, 5, 5, pool="shoot", willpower=True)
    assert await ann.willpower() == "4/5"
    assert "1 refunded. Willpower 5/5" in (await sam.type("fix void", reason="No gun")).public
    assert mistake.lines[1] == "Void (was Failure)"

    climb = await ann.roll(6, 1, 3, pool="dex hard # Climb")
    assert "Now: Bare success" in (await sam.type("fix amend", difficulty=1)).public

    assert (await sam.type("scene end")).public.splitlines() == [
        "The scene ends",
        "- Ilse · Ride! · Exceptional success",
        "- Vera · Ride! · Comfortable success",
        "- Vera · Climb · Bare success",
        "",
        "3 rolls, 1 push",
        "0 points in, 0 out. Bank: 0",
        "Now closed: open pushes, 1 unused complication, 1 call.",
    ]
    assert "scene has ended" in await game.refused(ann.push(climb))
    rest = await sam.type("willpower restore", character="(everyone)")
    assert rest.public == "Ilse regains 1. Willpower 3/3"


async def test_a_forum_game_of_core_resolution_beside_another_game(game):
    forum = game.server.create_forum_channel("ashes")
    first, second = game.add_thread("The gate", forum), game.add_thread("The vault", forum)
    tam, ann, bo = game.add_person("Tam").at(first), game.ann.at(first), game.bo.at(first)

    await tam.type("game start", name="Ashes", where="channel")
    await tam.type("game rules", setting="bands", value="1-6 Ruin*, 7-9 Scraped by*, 10 Triumph")
    await ann.type("character create", name="Oda")
    await ann.type("talent add", name="Locksmith", tier="pair", effect="leverage")
    call = await tam.type(
        "call action", risk="dire", consequence="severe", intent="Open it", player=ann
    )

    await game.env.advance_time(3 * 24 * 3600)
    await bo.press(call, "Help")
    form = await ann.press(call, "Roll")
    await game.restart()
    answer = (await ann.submit(form, 9, 9, 9, 3, 3, 3, pool="4 + 1 picks")).last
    assert answer.lines == [
        "Oda · 4 + 1 (picks) + 1 (help) · Open it",
        "Scraped by",
        "Highest die 9 · Dire · Severe",
        "Dice: 9 9 9 3 3 3",
        "High match: triple of 9s, standard",
        "Talent available: Locksmith (Pair row, standard)",
        "Low match: triple of 3s",
        "Storyteller gains 2 points. Bank: 2",
        "Helped by Ilse",
    ]

    strained = await ann.at(second).act(2, pool="2 - 3 smoke")
    assert "Storyteller gains 1 point. Bank: 3" in strained.lines

    # The other game has its own bank, rules, Storyteller and active character.
    elsewhere = await game.ann.act(6, 4, 4)
    assert elsewhere.lines[:2] == ["Vera · 3 dice", "Success at a cost"]
    assert (await game.sam.bank(), await tam.bank()) == (1, 3)
    assert "Storyteller of Ashes" in await game.refused(
        game.sam.at(first).type("bank spend", amount=1)
    )
