"""`/willpower`."""

from discord.app_commands import Group, autocomplete, describe

from bot.cards import ledgers
from bot.cards.model import Answer
from bot.commands import options
from bot.commands.options import Amount, hints
from bot.commands.wiring import ANYWHERE, command
from bot.play import willpower
from bot.play.character_lookup import Reach
from bot.play.context import Context

group = Group(name="willpower", description="A character's Willpower", **ANYWHERE)


@command(group, "Show Willpower and its latest changes")
@describe(**hints("character"))
@autocomplete(character=options.characters(Reach.RULED))
async def show(context: Context, character: str | None = None) -> Answer:
    return ledgers.willpower(*await willpower.show(context, character))


@command(group, "Spend Willpower on something other than dice")
@describe(**hints("reason", "character"), amount="How many points. Default: 1")
@autocomplete(character=options.characters(Reach.RULED))
async def spend(
    context: Context, amount: Amount = 1, reason: str | None = None, character: str | None = None
) -> Answer:
    return ledgers.willpower_changed(await willpower.spend(context, character, amount, reason))


@command(group, "Restore Willpower")
@describe(**hints("reason", "character"), amount="How many points. Default: all that are missing")
@autocomplete(character=options.characters(Reach.RULED, everyone=True))
async def restore(
    context: Context,
    amount: Amount | None = None,
    reason: str | None = None,
    character: str | None = None,
) -> Answer:
    return ledgers.willpower_changed(await willpower.restore(context, character, amount, reason))
