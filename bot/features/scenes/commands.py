"""`/scene`."""

from discord.app_commands import Group

from bot.features.scenes import cards, play
from bot.gateway.wiring import SERVERS, command
from bot.request.context import Context
from bot.ui.model import Answer

group = Group(name="scene", description="The scene in this channel or thread", **SERVERS)


@command(group, "Storyteller: end the scene, close what is open here and post a recap")
async def end(context: Context) -> Answer:
    return cards.recap(await play.end(context))
