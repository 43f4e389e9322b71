"""`/willpower`."""

from discord.app_commands import Group, autocomplete, describe

from bot.features import options
from bot.features.options import Amount, hints
from bot.features.willpower import cards, play
from bot.gateway.wiring import ANYWHERE, command
from bot.request.character_lookup import Reach
from bot.request.context import Context
from bot.ui.model import Answer

group = Group(name="willpower", description="A character's Willpower", **ANYWHERE)


@command(group, "Show Willpower and its latest changes")
@describe(**hints("character"))
@autocomplete(character=options.characters(Reach.RULED))
async def show(context: Context, character: str | None = None) -> Answer:
    return cards.statement(*await play.show(context, character))


@command(group, "Spend Willpower on something other than dice")
@describe(**hints("reason", "character"), amount="How many points. Default: 1")
@autocomplete(character=options.characters(Reach.RULED))
async def spend(
    context: Context, amount: Amount = 1, reason: str | None = None, character: str | None = None
) -> Answer:
    return cards.changed(await play.spend(context, character, amount, reason))


@command(group, "Restore Willpower")
@describe(**hints("reason", "character"), amount="How many points. Default: all that are missing")
@autocomplete(character=options.characters(Reach.RULED, everyone=True))
async def restore(
    context: Context,
    amount: Amount | None = None,
    reason: str | None = None,
    character: str | None = None,
) -> Answer:
    return cards.changed(await play.restore(context, character, amount, reason))
