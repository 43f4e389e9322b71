"""`/bank`."""

from discord.app_commands import Group, describe

from bot.cards import ledgers
from bot.cards.model import Answer, Reply
from bot.cards.presses import Press
from bot.commands import presses
from bot.commands.options import Amount, hints
from bot.commands.wiring import SERVERS, command
from bot.play import bank
from bot.play.context import Context

group = Group(
    name="bank", description="The points that low matches give the Storyteller", **SERVERS
)


@command(group, "Show how many points the bank holds, and where they came from")
async def show(context: Context) -> Answer:
    return ledgers.bank(await bank.show(context))


@presses.on(Press.BANK_PAGE)
async def turn_page(context: Context, before: int) -> Answer:
    return Reply(update=ledgers.bank(await bank.show(context, before or None)))


@command(group, "Storyteller: spend points to make things worse")
@describe(amount="How many points", reason="What happens")
async def spend(context: Context, amount: Amount, reason: str | None = None) -> Answer:
    return ledgers.bank_changed(*await bank.spend(context, amount, reason))


@command(group, "Storyteller: add points by hand")
@describe(**hints("reason"), amount="How many points")
async def add(context: Context, amount: Amount, reason: str | None = None) -> Answer:
    return ledgers.bank_changed(*await bank.add(context, amount, reason))
