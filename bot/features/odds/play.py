"""What the dice might do."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import rules
from bot.features.rolls.requests import Request, pool_context
from bot.request import character_lookup
from bot.request.character_lookup import Reach
from bot.request.context import Context, reads
from bot.request.scope import Scope
from rules import ActionOdds, HouseRules, Line, Pool, RollOdds
from rules.core_roll import PUSH_DICE
from rules.stakes import DIFFICULTIES, STANDARD

ROLL_POOLS = range(1, 11)


@dataclass(frozen=True)
class Asked:
    """A pool whose odds are wanted."""

    line: Line
    sheet_of: str | None
    """The character whose sheet rated it, if it needed one."""
    rules: HouseRules
    npc: bool
    has_willpower: bool

    @property
    def pool(self) -> Pool:
        return self.line.pool


@dataclass(frozen=True)
class ActionTable:
    rules: HouseRules
    pools: Sequence[ActionOdds]
    """From one die up to the cap."""
    strained: ActionOdds


@reads
def _asked(scope: Scope, request: Request) -> Asked:
    character = character_lookup.optional(scope, request.character, Reach.PLAYED)
    with character_lookup.examples_for(scope, character):
        line = request.line(pool_context(scope, request.system, character))
    from_sheet = any(term.name or term.condition for term in line.pool.terms)
    sheet_of = character.name if character and from_sheet else None
    npc, has_willpower = bool(character and character.npc), bool(character and character.willpower)
    return Asked(line, sheet_of, scope.rules, npc, has_willpower)


async def of_roll(context: Context, request: Request) -> tuple[Asked, list[RollOdds]]:
    """The odds as it is, then with each point of Willpower that the house rules allow."""
    asked = await _asked(context, request)
    difficulty = asked.line.stakes.difficulty or STANDARD
    sizes = [asked.pool.size + PUSH_DICE * n for n in range(asked.rules.pushes_per_roll + 1)]
    return asked, await asyncio.to_thread(lambda: [rules.roll_odds(n, difficulty) for n in sizes])


async def of_action(
    context: Context, request: Request, what_if: str | None
) -> tuple[Asked, list[tuple[HouseRules, ActionOdds]]]:
    """The odds under the rules here, and then under the changed ones if there are any."""
    asked = await _asked(context, request)
    both = _compared(asked.rules, what_if)
    size = asked.pool.size
    return asked, await asyncio.to_thread(lambda: [(r, rules.action_odds(size, r)) for r in both])


def roll_table() -> list[list[RollOdds]]:
    """For each named difficulty, the odds of each pool."""
    return [[rules.roll_odds(n, level) for n in ROLL_POOLS] for level in DIFFICULTIES.values()]


async def action_tables(
    context: Context, house: HouseRules, what_if: str | None
) -> list[ActionTable]:
    """The table under these rules, and then under the changed ones if there are any."""
    return await context.figures(partial(_action_tables, _compared(house, what_if)))


def _action_tables(both: list[HouseRules]) -> list[ActionTable]:
    return list(map(action_table, both))


def action_table(house: HouseRules) -> ActionTable:
    pools = [rules.action_odds(n, house) for n in range(1, house.pool_cap + 1)]
    return ActionTable(house, pools, rules.action_odds(0, house))


def _compared(house: HouseRules, what_if: str | None) -> list[HouseRules]:
    return [house, house.changed_by(what_if)] if what_if else [house]
