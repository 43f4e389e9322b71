"""`/help`."""

from discord.app_commands import describe

from bot.cards import help as cards
from bot.cards.model import Answer
from bot.commands.options import TopicOption
from bot.commands.wiring import ANYWHERE, answers, command
from bot.play import games
from bot.play.visit import Visit


@command(ANYWHERE, "First steps, and the rules of both systems")
@describe(topic="Default: first steps")
@answers
async def help(visit: Visit, topic: TopicOption | None = None) -> Answer:
    _, house = await games.rules_here(visit)
    return cards.card(topic, house)
