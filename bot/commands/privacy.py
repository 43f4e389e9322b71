"""`/privacy`."""

from discord.app_commands import Group

from bot.cards import data as cards
from bot.cards.model import Answer, Press
from bot.commands import presses
from bot.commands.wiring import ANYWHERE, answers
from bot.play import data
from bot.play.visit import Visit

group = Group(name="privacy", description="What Tenfold stores about you", **ANYWHERE)


@group.command(description="Download your own data")
@answers
async def export(visit: Visit) -> Answer:
    return cards.user_export(await data.export_user(visit))


@group.command(description="Delete your own data, on every server. Asks first")
@answers
async def forget(visit: Visit) -> Answer:
    return cards.confirm_forget(visit.actor.user_id)


@presses.on(Press.FORGET)
async def forgotten(visit: Visit, user_id: int) -> Answer:
    await data.forget(visit, user_id)
    return cards.FORGOTTEN
