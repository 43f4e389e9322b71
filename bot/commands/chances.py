"""`/odds` and `/stats`."""

from discord.app_commands import Group, autocomplete, choices, describe

from bot.cards import odds as cards
from bot.cards import stats as stats_cards
from bot.cards.model import Answer
from bot.commands import options
from bot.commands.options import SystemOption, hints
from bot.commands.wiring import ANYWHERE, answers, command
from bot.play import chances, games
from bot.play.cast import Reach
from bot.play.rolling import Request
from bot.play.visit import Visit
from rules import Stakes, System

odds = Group(name="odds", description="Exact chances, under this game's house rules", **ANYWHERE)

_POOL = "Dice or traits, as you would roll them"


@odds.command(description="The odds of a Core Roll, with and without Willpower")
@describe(**hints("difficulty"), pool=_POOL)
@choices(difficulty=options.DIFFICULTY_CHOICES)
@autocomplete(pool=options.pools(System.ROLL))
@answers
async def roll(visit: Visit, pool: str, difficulty: int | None = None) -> Answer:
    return cards.roll(*await chances.of_roll(visit, Request(System.ROLL, pool, Stakes(difficulty))))


@odds.command(description="The odds of an action: outcomes, matches and points")
@describe(pool=_POOL)
@autocomplete(pool=options.pools(System.ACTION))
@answers
async def action(visit: Visit, pool: str) -> Answer:
    return cards.action(*await chances.of_action(visit, Request(System.ACTION, pool)))


@odds.command(description="The odds for pools of 1 to 10")
@describe(system="roll for the Core Roll, action for Core Resolution")
@answers
async def table(visit: Visit, system: SystemOption) -> Answer:
    _, house = await games.rules_here(visit)
    if system is System.ROLL:
        return cards.roll_table(chances.roll_table())
    return cards.action_table(*chances.action_table(house))


@command(ANYWHERE, "Outcomes, and the faces rolled against a fair die")
@describe(character="Default: everyone in this game")
@autocomplete(character=options.characters(Reach.SEEN))
@answers
async def stats(visit: Visit, character: str | None = None) -> Answer:
    return stats_cards.card(await chances.tally(visit, character))
