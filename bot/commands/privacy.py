"""`/privacy`."""

from discord.app_commands import Group

from bot.cards import exports
from bot.cards import privacy as cards
from bot.cards.model import Answer
from bot.cards.presses import Press
from bot.commands import presses
from bot.commands.wiring import ANYWHERE, command
from bot.play import privacy
from bot.play.context import Context

group = Group(name="privacy", description="What Tenfold stores about you", **ANYWHERE)


@command(group, "Download your own data")
async def export(context: Context) -> Answer:
    return exports.handed_over(cards.EXPORT_INTRO, await privacy.export(context))


@command(group, "Delete your own data, on every server. Asks first")
async def forget(context: Context) -> Answer:
    return cards.confirm_forget(context.actor.user_id, await privacy.games_run_alone(context))


@presses.on(Press.FORGET)
async def forgotten(context: Context, user_id: int) -> Answer:
    await privacy.forget(context, user_id)
    return cards.FORGOTTEN
