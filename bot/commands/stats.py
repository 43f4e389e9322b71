"""`/stats`."""

from discord.app_commands import autocomplete, describe

from bot.cards import stats as cards
from bot.cards.model import Answer
from bot.commands import options
from bot.commands.wiring import ANYWHERE, command
from bot.play import stats as tallies
from bot.play.character_lookup import Reach
from bot.play.context import Context


@command(ANYWHERE, "Show the channel what the dice have rolled, and whether they look fair")
@describe(character="Count only this character's rolls")
@autocomplete(character=options.characters(Reach.SEEN))
async def stats(context: Context, character: str | None = None) -> Answer:
    return cards.card(await tallies.tally(context, character))
