"""Lets a handler be a plain function from a visit and its options to an answer."""

import functools
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, Concatenate, ParamSpec, Protocol, TypeAlias, cast

import discord
from discord import app_commands

from bot.cards.model import Answer
from bot.play.context import Context
from bot.replying.dispatcher import Dispatcher

P = ParamSpec("P")

Handler: TypeAlias = Callable[Concatenate[Context, P], Awaitable[Answer]]
Callback: TypeAlias = Callable[Concatenate[discord.Interaction, P], Coroutine[Any, Any, None]]

# Where a command is offered, and to which kind of install.
ANYWHERE: dict[str, Any] = {
    "allowed_contexts": app_commands.AppCommandContext(
        guild=True, dm_channel=True, private_channel=True
    ),
    "allowed_installs": app_commands.AppInstallationType(guild=True, user=True),
}
SERVERS: dict[str, Any] = {
    "allowed_contexts": app_commands.AppCommandContext(guild=True),
    "allowed_installs": app_commands.AppInstallationType(guild=True),
}


class _HasDispatcher(Protocol):
    dispatcher: Dispatcher


def dispatcher_of(interaction: discord.Interaction) -> Dispatcher:
    return cast(_HasDispatcher, interaction.client).dispatcher


def answers(handler: Handler[P]) -> Callback[P]:
    """Make a handler a command's callback. discord.py reads the options from its signature."""

    @functools.wraps(handler)
    async def callback(
        interaction: discord.Interaction, /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        await dispatcher_of(interaction).answer(
            interaction, lambda context: handler(context, *args, **kwargs)
        )

    return callback


def command(
    where: dict[str, Any], description: str
) -> Callable[[Callback[P]], app_commands.Command[Any, P, None]]:
    """A command that stands alone, outside any group, named after its function."""
    return lambda callback: app_commands.Command(
        name=callback.__name__, description=description, callback=callback, **where
    )
