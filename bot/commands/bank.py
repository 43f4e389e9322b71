"""`/bank`."""

from discord.app_commands import Group, describe

from bot.cards import ledgers
from bot.cards.model import Answer
from bot.commands.options import Amount, hints
from bot.commands.wiring import SERVERS, answers
from bot.play import bank
from bot.play.context import Context

group = Group(name="bank", description="The Storyteller's points", **SERVERS)


@group.command(description="Show the bank and its latest entries")
@answers
async def show(context: Context) -> Answer:
    return ledgers.bank(*await bank.show(context))


@group.command(description="Storyteller: spend points to escalate")
@describe(amount="How many points", reason="What happens")
@answers
async def spend(context: Context, amount: Amount, reason: str | None = None) -> Answer:
    return ledgers.bank_changed(*await bank.spend(context, amount, reason))


@group.command(description="Storyteller: add points by hand")
@describe(**hints("reason"), amount="How many points")
@answers
async def add(context: Context, amount: Amount, reason: str | None = None) -> Answer:
    return ledgers.bank_changed(*await bank.add(context, amount, reason))
