"""What the dice might do, and what they have done."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field, replace

import rules
from bot.play import character_lookup, visibility
from bot.play.character_lookup import Reach
from bot.play.context import Context
from bot.play.rolling import Request
from rules import ActionOdds, HouseRules, Pool, RollOdds, Stakes, System
from rules.core_roll import PUSH_DICE, check_pool
from rules.stakes import DIFFICULTIES, STANDARD
from storage import rolls
from storage.transaction import PAGE

TABLE_POOLS = range(1, 11)
STATS_ROLLS = 5000


@dataclass
class Tally:
    subject: str | None
    """A character's or a game's name. None for the actor's own rolls."""
    rolls: int = 0
    faces: Counter[int] = field(default_factory=Counter)
    outcomes: dict[System, Counter[str]] = field(
        default_factory=lambda: {s: Counter() for s in System}
    )


async def _pool(context: Context, request: Request) -> tuple[Pool, Stakes, HouseRules]:
    async with context.read() as scope:
        character = scope.situation.active
        line = request.line(character)
        return (
            rules.rate(line.pool, character.sheet if character else None),
            line.stakes,
            scope.rules,
        )


async def of_roll(context: Context, request: Request) -> tuple[Pool, list[RollOdds]]:
    """The odds as it is, then with each point of Willpower that the house rules allow."""
    pool, stakes, house = await _pool(context, request)
    check_pool(pool.size)
    sizes = [pool.size + PUSH_DICE * pushes for pushes in range(house.pushes_per_roll + 1)]
    return pool, [rules.roll_odds(size, stakes.difficulty or STANDARD) for size in sizes]


async def of_action(context: Context, request: Request) -> tuple[Pool, ActionOdds]:
    pool, _, house = await _pool(context, request)
    return pool, await asyncio.to_thread(rules.action_odds, pool.size, house)


def roll_table() -> list[list[RollOdds]]:
    """For each named difficulty, the odds of each pool."""
    return [[rules.roll_odds(n, level) for n in TABLE_POOLS] for level in DIFFICULTIES.values()]


def action_table(house: HouseRules) -> tuple[list[ActionOdds], ActionOdds]:
    """The odds of each pool, and those under strain."""
    return [rules.action_odds(n, house) for n in TABLE_POOLS], rules.action_odds(0, house)


async def tally(context: Context, name: str | None) -> Tally:
    """Secret rolls are left out, so that the result can be shown to the table."""
    async with context.read() as scope:
        character = await character_lookup.named(scope, name, Reach.SEEN) if name else None
        subject = character or scope.situation.game
        result = Tally(subject.name if subject else None)
        search = replace(
            visibility.known_rolls(scope),
            character_id=character.id if character else None,
            secrets=False,
            secrets_of=None,
        )
        while result.rolls < STATS_ROLLS and (page := await rolls.latest(scope.tx, search, PAGE)):
            for roll in page:
                result.faces.update(roll.result.faces)  # a voided roll's dice were still rolled
                if not roll.voided:
                    result.outcomes[roll.system][roll.outcome] += 1
            result.rolls += len(page)
            search = replace(search, before=page[-1].id)
        return result
