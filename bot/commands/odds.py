"""`/odds` and `/stats`."""

from discord.app_commands import Group, autocomplete, choices, describe

from bot.cards import odds as cards
from bot.cards import stats as stats_cards
from bot.cards.model import Answer
from bot.commands import options
from bot.commands.options import SystemOption, hints
from bot.commands.wiring import ANYWHERE, answers, command
from bot.play import games, odds
from bot.play.character_lookup import Reach
from bot.play.context import Context
from bot.play.rolling import Request
from rules import Stakes, System

group = Group(name="odds", description="Exact chances, under this game's house rules", **ANYWHERE)

_POOL = "Dice or traits, as you would roll them"


@group.command(description="The odds of a Core Roll, with and without Willpower")
@describe(**hints("difficulty"), pool=_POOL)
@choices(difficulty=options.DIFFICULTY_CHOICES)
@autocomplete(pool=options.pools(System.ROLL))
@answers
async def roll(context: Context, pool: str, difficulty: int | None = None) -> Answer:
    return cards.roll(*await odds.of_roll(context, Request(System.ROLL, pool, Stakes(difficulty))))


@group.command(description="The odds of an action: outcomes, matches and points")
@describe(pool=_POOL)
@autocomplete(pool=options.pools(System.ACTION))
@answers
async def action(context: Context, pool: str) -> Answer:
    return cards.action(*await odds.of_action(context, Request(System.ACTION, pool)))


@group.command(description="The odds for pools of 1 to 10")
@describe(system="roll for the Core Roll, action for Core Resolution")
@answers
async def table(context: Context, system: SystemOption) -> Answer:
    _, house = await games.rules_here(context)
    if system is System.ROLL:
        return cards.roll_table(odds.roll_table())
    return cards.action_table(*odds.action_table(house))


@command(ANYWHERE, "Outcomes, and the faces rolled against a fair die")
@describe(character="Default: everyone in this game")
@autocomplete(character=options.characters(Reach.SEEN))
@answers
async def stats(context: Context, character: str | None = None) -> Answer:
    return stats_cards.card(await odds.tally(context, character))
