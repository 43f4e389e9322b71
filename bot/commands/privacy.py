"""`/privacy`."""

from discord.app_commands import Group

from bot.cards import data as cards
from bot.cards.model import Answer, Press
from bot.commands import presses
from bot.commands.wiring import ANYWHERE, answers
from bot.play import data
from bot.play.context import Context

group = Group(name="privacy", description="What Tenfold stores about you", **ANYWHERE)


@group.command(description="Download your own data")
@answers
async def export(context: Context) -> Answer:
    return cards.user_export(await data.export_user(context))


@group.command(description="Delete your own data, on every server. Asks first")
@answers
async def forget(context: Context) -> Answer:
    return cards.confirm_forget(context.actor.user_id)


@presses.on(Press.FORGET)
async def forgotten(context: Context, user_id: int) -> Answer:
    await data.forget(context, user_id)
    return cards.FORGOTTEN
