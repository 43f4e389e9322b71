"""`/help`."""

from discord.app_commands import describe

from bot.cards import help as cards
from bot.cards.model import Answer
from bot.commands.options import TopicOption
from bot.commands.wiring import ANYWHERE, command
from bot.play import games
from bot.play.context import Context


@command(ANYWHERE, "First steps, and the rules of both systems")
@describe(topic="What to read about. Default: first steps")
async def help(context: Context, topic: TopicOption | None = None) -> Answer:
    _, house = await games.rules_here(context)
    return cards.card(topic, house)
