"""Talents get used."""

import csv
import io
import json

import pytest

ROWS = {"text": "A hint", "triple": "The whole truth", "four": "The future"}


@pytest.fixture
async def ann(game):
    await game.ann.type("talent add", name="Eye", tier="four", effect="insight", **ROWS)
    return game.ann


@pytest.mark.parametrize(("size", "row"), [(2, "Pair"), (3, "Triple"), (5, "Four or more")])
async def test_one_talent_is_one_button_and_shows_its_rows_text(ann, size, row):
    card = await ann.act(*[9] * size)
    assert card.buttons == ["Eye"]
    assert (await ann.press(card, "Eye")).last.public.splitlines() == [
        "Vera uses a Talent",
        "Eye",
        list(ROWS.values())[min(size, 4) - 2],
        f"#1 · {row} row · standard quality · insight",
    ]
    assert (f"Talent used: Eye ({row} row, standard)" in card.lines, card.buttons) == (True, [])


async def test_the_pairs_text_stands_in_for_a_missing_one(ann):
    await ann.type(
        "talent add", name="Eye", tier="four", effect="insight", text="A hint", triple="More"
    )
    card = await ann.act(*[9] * 5)
    assert "High match: five 9s, standard" in card.lines
    assert "A hint" in (await ann.press(card, "Eye")).last.lines


async def test_several_open_a_private_chooser_and_a_roll_takes_one(game, ann):
    await ann.type("talent add", name="Grace", tier="pair", effect="reach", prefers="quality")
    card = await ann.act(6, 6, 6, 10, 10)
    chooser, second = await ann.press(card, "Use a Talent"), await ann.press(card, "Use a Talent")
    assert chooser.private.splitlines()[1:5] == [
        "Eye (Triple row, minor)",
        "The whole truth",
        "Grace (Pair row, strong)",
        "reach",
    ]
    await game.restart()
    assert "Pair row · strong quality" in (await ann.choose(chooser, "Grace")).public
    assert "has used Grace" in await game.refused(ann.choose(second, "Eye"))
    assert "Talent used: Grace (Pair row, strong)" in card.lines


async def test_the_log_recap_and_exports_record_it_and_a_void_takes_it_back(game, ann):
    async def exported():
        files = (await game.sam.type("game export")).files
        [roll] = json.loads(files["tenfold-game-1.json"])["rolls"]
        [row] = csv.DictReader(io.StringIO(files["tenfold-game-1-log.csv"].decode()))
        return (
            [talent["name"] for talent in roll["talents"]],
            roll["talent_used"],
            row["talent_used"],
        )

    await ann.press(await ann.act(9, 9), "Eye")
    assert await exported() == (["Eye"], "Eye", "Eye")
    voided = await game.sam.type("fix void")
    assert "The Talent Eye is taken back." in voided.lines
    assert await exported() == (["Eye"], None, "")
    await game.sam.press(voided, "Undo")
    assert "Talent used: Eye" in (await game.bo.type("log")).text
    assert "- Vera · Success · used Eye" in (await game.sam.type("scene end")).lines


async def test_on_a_secret_roll_it_stays_private(ann):
    assert (await ann.press(await ann.act(9, 9, secret=True), "Eye")).public == ""


async def test_an_npcs_button_does_not_name_its_talent(game):
    await game.sam.type("character create", name="Wolf", npc=True)
    await game.sam.type("talent add", name="Howl", tier="pair", effect="reach", character="Wolf")
    card = await game.sam.act(9, 9, character="Wolf")
    assert "Howl" not in card.text + await game.refused(game.ann.press(card, "Use a Talent"))
    assert (
        "Howl" in (await game.sam.choose(await game.sam.press(card, "Use a Talent"), "Howl")).public
    )


async def test_among_several_actions_it_asks_which_first(ann):
    card = await ann.act(9, 9, 9, 10, 10, 10, pool="2", times=3)
    chooser = await ann.press(card, "Use a Talent")
    assert [label[:2] for label in chooser.options] == ["#1", "#3"]
    await ann.choose(chooser, "#3")
    await ann.choose(chooser, "Eye")
    assert "#3 Success · High match: pair of 10s, strong · used Eye" in card.lines


async def test_a_sheet_without_willpower_is_not_nagged(world):
    made = await world.ann.type("character create", name="Oda")
    assert "Willpower" not in made.text + (await world.ann.act(2)).text


QUALITIES = {"minor": "A feeling", "strong": "A name", "bigger": "An ally hears it too"}


@pytest.mark.parametrize(
    ("dice", "texts"),
    [
        ((6, 6), ["A feeling"]),
        ((8, 8), ["A hint"]),
        ((10, 10, 10), ["The whole truth", "A name"]),
        ((9, 9, 9, 9), ["The whole truth", "An ally hears it too"]),
    ],
)
async def test_the_card_shows_the_texts_for_its_quality_and_size(game, dice, texts):
    ann = game.ann
    await ann.type("talent add", name="Eye", tier="triple", effect="insight", **ROWS, **QUALITIES)
    card = await ann.act(*dice)
    await game.restart()
    assert (await ann.press(card, "Eye")).last.lines[2:-1] == texts


async def test_every_text_is_listed_and_moves_with_the_character(game):
    await game.ann.type("talent add", name="Eye", tier="pair", effect="insight", **QUALITIES)
    [file] = (await game.ann.type("character export")).files.items()
    await game.bo.press(await game.bo.type("character import", file=file, name="Twin"), "Save")
    assert (await game.bo.type("talent list", character="Twin")).lines[2:] == [
        "Minor: A feeling",
        "Strong: A name",
        "Above its tier: An ally hears it too",
    ]
