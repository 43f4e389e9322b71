"""`/help`: first steps, and each system's rules as they are in force here."""

from collections.abc import Callable
from enum import StrEnum

from bot.cards.markup import escape, heading
from bot.cards.model import Card, Footnote, Line
from rules import HouseRules
from rules.house import HIGHEST_DIFFICULTY, LARGEST_POOL, SETTINGS
from rules.text import counted


class Topic(StrEnum):
    PLAYER = "player"
    STORYTELLER = "storyteller"
    ROLL = "roll"
    ACTION = "action"
    POOLS = "pools"


_HOUSE = Footnote("† A house rule: Tenfold's default or this game's own. See /game rules.")


def _start(rules: HouseRules) -> list[Line]:
    changed = [
        f"`{name}`: {escape(rules.shown(name))}" for name in SETTINGS if not rules.is_default(name)
    ]
    return [
        heading("Tenfold"),
        "**Players**",
        "`/roll 6` counts successes. `/action 4` reads the highest die. Neither needs any setup.",
        "`/character create` adds Willpower, and pools like `/roll dex + firearms`.",
        "**Storytellers**",
        "`/game start` opens your bank. `/call` asks for a roll, and `/bank spend` escalates.",
        "**House rules**",
        "Where the rule texts are silent, Tenfold's own defaults apply. See `/game rules`.",
        *(["This game has changed:", *changed] if changed else []),
        Footnote(f"More with /help topic: {', '.join(Topic)}."),
    ]


def _player(_rules: HouseRules) -> list[Line]:
    return [
        heading("For players"),
        "1. `/character create name:Vera composure:3 resolve:2 traits:Dexterity 3, Firearms 3`",
        "2. `/roll dex + firearms vs 2 # Take the shot`",
        "3. Seen the dice? The card's button spends 1 Willpower for 3 more.",
        "",
        "**Also**",
        "- `/action 4 risky serious` rolls the other system. `secret:True` hides either.",
        "- `/character set` changes traits, and `/character use` switches character.",
        "- `/saved add` names a pool. `/talent add` makes high matches count.",
        "- `/willpower`, `/log`, `/odds` and `/stats` keep track. `/privacy` holds your data.",
    ]


def _storyteller(_rules: HouseRules) -> list[Line]:
    return [
        heading("For Storytellers"),
        "1. `/game start` makes this channel and its threads your game. `/game link` adds more.",
        "2. `/call roll` and `/call action` state the stakes. Players answer with one tap.",
        "3. Low matches and strain fill your bank. `/bank spend` escalates.",
        "4. Each 1 on a `/roll` allows a complication: `/complication list` and `use`.",
        "5. `/scene end` closes what is open and posts a recap.",
        "",
        "**Also**",
        "- `/willpower restore character:(everyone)` refills the table.",
        "- `/fix void` undoes a roll with its costs. `/fix amend` changes its stakes.",
        "- `/game show` is the table at a glance, and `/game rules` sets house rules.",
    ]


def _roll(rules: HouseRules) -> list[Line]:
    return [
        heading("Core Roll: count successes"),
        "- **Pool** Attribute + Skill d10s. An untrained Skill is 0. "
        f"Up to {LARGEST_POOL} dice, with modifiers.†",
        "- **Dice** 6-9 is one success, and 10 is two.",
        f"- **Difficulty** 1 standard, 2 hard, 3 extreme, or up to {HIGHEST_DIFFICULTY}.†",
        "- **Margin** Successes minus difficulty. Below 0 is a Failure, 0 a Bare success, "
        "1-2 Comfortable, 3 or more Exceptional.",
        "- **Failure** Success at a real cost, or consequences: the Storyteller's call.",
        "- **Complications** Each 1 allows a minor one, even on a success. A 1 cancels nothing.",
        "- **Willpower** Composure + Resolve. 1 point adds 3 dice, before or after the roll.",
        f"- **Pushing** A roll takes up to {rules.pushes_per_roll} Willpower, within "
        f"{counted(rules.push_hours, 'hour')} or its scene. It never comes back by itself.†",
        _HOUSE,
    ]


def _action(rules: HouseRules) -> list[Line]:
    pair, triple, four = rules.low_points
    bands = ", ".join(escape(str(band)) for band in rules.bands)
    return [
        heading("Core Resolution: read the highest die"),
        "- **Stakes** State them first. Risk is Controlled, Risky or Dire. Consequence is Minor, "
        "Serious or Severe. Neither changes the dice.",
        "- **Pool** Setup and help add dice, and pressure removes them. "
        f"At most {rules.pool_cap} are rolled.†",
        f"- **Outcome** {bands}. The price applies at a star.†",
        "- **High match** Two or more of a face from 6 to 10, used through a Talent. "
        "6-7 is minor, 8-9 standard, 10 strong. Size comes before quality.",
        f"- **Low match** Faces up to {rules.low_up_to} give the Storyteller points: "
        f"{pair} for a pair, {triple} for a triple, {four} for four or more.†",
        "- **Strain** A pool below 1 rolls one die, and a 1, 2 or 3 gives the Storyteller 1 point.",
        _HOUSE,
    ]


def _pools(_rules: HouseRules) -> list[Line]:
    return [
        heading("Writing a pool"),
        "- `6` or `6d10`: a number of dice",
        "- `dex + firearms`: traits, whole or shortened",
        "- `dex + falconry 0`: an untrained Skill of your own",
        "- `6 - 2 darkness` or `6 - 2 (darkness)`: a modifier and its reason",
        "- `6 vs 2` or `6 hard`: the difficulty of a `/roll`",
        "- `4 vs dire serious`: the stakes of an `/action`",
        "- `4 # Cross the ford`: your intent",
        "- `shoot + 1`: a pool that you have `/saved`",
    ]


_PAGES: dict[Topic | None, Callable[[HouseRules], list[Line]]] = {
    None: _start,
    Topic.PLAYER: _player,
    Topic.STORYTELLER: _storyteller,
    Topic.ROLL: _roll,
    Topic.ACTION: _action,
    Topic.POOLS: _pools,
}


def card(topic: Topic | None, rules: HouseRules) -> Card:
    return Card(_PAGES[topic](rules), private=True)
