"""Every command and button, against everyone who might try it.

The owner plays Vera and has made roll 1. The player has another character in the same game.
The outsider is the Storyteller of another game on the same server.
"""

import pytest
from discord.app_commands import Group

from bot.cards.model import Press
from bot.commands import COMMANDS, presses
from tests.databases import contents, put_back
from tests.driver import is_refusal

PLAYER, OWNER, ST, OUTSIDER, MANAGER = ALL = ("player", "owner", "st", "outsider", "manager")
VERA = {"character": "Vera"}
STAKES = {"risk": "risky", "consequence": "minor"}

TYPED = {
    "roll": ({"pool": "1", **VERA}, [OWNER]),
    "action": ({"pool": "1", **VERA}, [OWNER]),
    "character create": ({"name": "New"}, ALL),
    "character set": ({"traits": "Brawl 1", **VERA}, [OWNER]),
    "character edit": (VERA, [OWNER]),
    "character show": (VERA, [OWNER, ST]),
    "character list": ({}, ALL),
    "character use": (VERA, [OWNER]),
    "character rename": ({"name": "New", **VERA}, [OWNER]),
    "character delete": (VERA, [OWNER]),
    "willpower show": (VERA, [OWNER, ST]),
    "willpower spend": (VERA, [OWNER, ST]),
    "willpower restore": (VERA, [OWNER, ST]),
    "willpower restore (everyone)": ({"character": "(everyone)"}, [ST]),
    "talent add": ({"name": "New", "tier": "pair", "effect": "reach", **VERA}, [OWNER]),
    "talent list": (VERA, [OWNER, ST]),
    "talent remove": ({"name": "Eye", **VERA}, [OWNER]),
    "saved add": ({"name": "New", "pool": "3", **VERA}, [OWNER]),
    "saved list": (VERA, [OWNER]),
    "saved remove": ({"name": "Shoot", **VERA}, [OWNER]),
    "game start": ({}, [ST, MANAGER]),  # in a thread of the game's channel
    "game start (server)": ({"where": "server"}, [MANAGER]),
    "game show": ({}, ALL),
    "game link": ({"game": "The Ford"}, [ST]),  # likewise
    "game link (their own)": ({"game": "Ashes"}, []),
    "game unlink": ({}, [ST, MANAGER]),
    "game end": ({}, [ST, MANAGER]),
    "game end (by name)": ({"game": "The Ford"}, [ST, MANAGER]),
    "game storyteller add": ({"user": "ann"}, [ST, MANAGER]),
    "game storyteller remove": ({"user": "co"}, [ST, MANAGER]),
    "game rules": ({}, ALL),
    "game rules (change)": ({"setting": "pool_cap", "value": "5"}, [ST]),
    "game export": ({}, [ST]),
    "bank show": ({}, ALL),
    "bank spend": ({"amount": 1}, [ST]),
    "bank add": ({"amount": 1}, [ST]),
    "call roll": ({"pool": "3"}, [ST]),
    "call action": (STAKES, [ST]),
    "fix void": ({"roll": "1"}, [ST]),
    "fix amend": ({"roll": "1", "difficulty": 2}, [ST]),
    "Void roll": (None, [ST]),
    "Amend roll": (None, [ST]),
    "complication list": ({}, ALL),
    "complication use": ({"text": "Noise", "roll": "1"}, [ST]),
    "scene end": ({}, [ST]),
    "log": (VERA, ALL),
    "stats": (VERA, ALL),
    "odds roll": ({"pool": "3"}, ALL),
    "odds action": ({"pool": "3"}, ALL),
    "odds table": ({"system": "roll"}, ALL),
    "help": ({}, ALL),
    "privacy export": ({}, ALL),
    "privacy forget": ({}, ALL),
}

# The numbers in the id, a form's fields, and who may.
PRESSED = {
    Press.PUSH: ([1, 1], {}, [OWNER]),
    Press.LOG_PUSH: ([1, 1], {}, [OWNER]),
    Press.LOG_PAGE: ([0, 0], {}, ALL),
    Press.BANK_ROLL: ([2], {}, [ST]),
    Press.ANSWER: ([1], {}, [OWNER]),
    Press.ANSWER_FORM: ([1], {"pool": "1"}, [OWNER]),
    Press.HELP: ([1], {}, [PLAYER, ST, OUTSIDER, MANAGER]),
    Press.EDIT_FORM: ([1, "version"], {"traits": "Wits 1"}, [OWNER]),
    Press.VOID_FORM: ([1], {}, [ST]),
    Press.AMEND_FORM: ([1], {"difficulty": "3"}, [ST]),
    Press.DELETE: ([1], {}, [OWNER]),
    Press.END_GAME: ([1], {}, [ST, MANAGER]),
    Press.FORGET: (["owner"], {}, [OWNER]),
    Press.CANCEL: ([], {}, ALL),
}


def test_the_tables_leave_nothing_out():
    leaves = (c.walk_commands() if isinstance(c, Group) else [c] for c in COMMANDS)
    names = {c.qualified_name for leaf in leaves for c in leaf if not isinstance(c, Group)}
    assert names == {name.split(" (")[0] for name in TYPED}
    assert set(PRESSED) == set(Press) == set(presses.HANDLERS)


@pytest.fixture
async def cast(game):
    sam, ann = game.sam, game.ann
    game.co, outsider = game.add_person("Co"), game.add_person("Tam")
    await outsider.at(game.add_channel("ashes")).type("game start", name="Ashes")
    await sam.type("game storyteller add", user=game.co)
    await sam.type("bank add", amount=5)
    await sam.type("call action", **STAKES, player=ann)
    await ann.type("willpower spend")
    await ann.type("talent add", name="Eye", tier="pair", effect="insight")
    await ann.type("saved add", name="Shoot", pool="3")
    game.card = await ann.roll(1)
    await sam.type("game unlink")
    await ann.act(2, 2)
    await sam.type("game link", game="The Ford")
    game.dice.then = lambda count: (2,) * count
    return dict(zip(ALL, (game.bo, ann, sam, outsider, game.manager), strict=True))


async def check(game, cast, allowed, attempt):
    for role in ALL:
        if role not in allowed:
            await game.refused(attempt(cast[role]))
    original = await contents(game.database)
    for role in allowed:
        seen = await attempt(cast[role])
        assert not is_refusal(seen), f"{role}: {seen.text}"
        await put_back(game.database, original)


@pytest.mark.parametrize("name", TYPED)
async def test_commands(game, cast, name):
    (options, allowed), command = TYPED[name], name.split(" (")[0]
    place = game.add_thread("side") if command in ("game start", "game link") else game.channel
    if options and "user" in options:
        options = {"user": getattr(game, options["user"])}

    def attempt(person):
        if options is None:
            return person.menu(game.card, command)
        return person.at(place).type(command, **options)

    await check(game, cast, allowed, attempt)


@pytest.mark.parametrize("press", PRESSED)
async def test_buttons_and_forms(game, cast, press):
    numbers, fields, allowed = PRESSED[press]
    form = (await game.ann.type("character edit")).result.modal
    known = {"owner": game.ann.id, "version": form["custom_id"].split(":")[-1]}
    custom_id = press.id(*(known.get(number, number) for number in numbers))
    await check(game, cast, allowed, lambda who: who.press_id(game.card, custom_id, **fields))


async def test_rights_come_from_the_rolls_game_not_from_where_one_stands(game, cast):
    ashes = game.server.channels["ashes"]
    await game.refused(cast[OUTSIDER].at(ashes).type("fix void", roll="1"))
    assert "is void" in (await game.sam.at(ashes).type("fix void", roll="1")).text
