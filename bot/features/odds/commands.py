"""`/odds`."""

from discord.app_commands import Group, Namespace, autocomplete, choices, describe

from bot.features import options
from bot.features.games.play import rules_here
from bot.features.odds import cards, play, tables
from bot.features.options import Choices, SystemOption, hints, matching, suggests
from bot.features.rolls.requests import Request
from bot.gateway.wiring import ANYWHERE, command
from bot.request.context import Context
from bot.ui.model import Answer
from rules import Refusal, Stakes, System
from rules.house.settings import SETTINGS

group = Group(name="odds", description="Exact chances, under this game's house rules", **ANYWHERE)

_POOL = "Dice or traits, as you would roll them"
_OPTIONS = frozenset({"character"})


@suggests
async def changes(_context: Context, typed: str, _others: Namespace) -> Choices:
    examples = (
        f"{s.name}: {e}" for s in SETTINGS.values() if s.changes_odds_of for e in s.examples
    )
    return matching(dict.fromkeys([typed.strip(), *examples]), typed)


@command(group, "Show the odds of a Core Roll, with and without Willpower")
@describe(**hints("difficulty", "character"), pool=_POOL)
@choices(difficulty=options.DIFFICULTY_CHOICES)
@autocomplete(pool=options.pools(System.ROLL), character=options.rollers)
async def roll(
    context: Context, pool: str, difficulty: int | None = None, character: str | None = None
) -> Answer:
    request = Request(System.ROLL, pool, Stakes(difficulty), character=character, options=_OPTIONS)
    return cards.roll(*await play.of_roll(context, request))


@command(group, "Show the odds of an action's outcomes, matches and points")
@describe(**hints("character", "what_if"), pool=_POOL)
@autocomplete(pool=options.pools(System.ACTION), character=options.rollers, what_if=changes)
async def action(
    context: Context, pool: str, character: str | None = None, what_if: str | None = None
) -> Answer:
    request = Request(System.ACTION, pool, character=character, options=_OPTIONS)
    return cards.action(*await play.of_action(context, request, what_if))


@command(group, "Show the odds of every size of pool")
@describe(**hints("what_if"), system="roll for the Core Roll, or action for Core Resolution")
@autocomplete(what_if=changes)
async def table(context: Context, system: SystemOption, what_if: str | None = None) -> Answer:
    _, house = await rules_here(context)
    if system is System.ACTION:
        return tables.action_table(await play.action_tables(context, house, what_if))
    if what_if:
        raise Refusal(
            "No house rule changes the Core Roll's table. Use what_if with system:action."
        )
    return tables.roll_table(play.roll_table())
