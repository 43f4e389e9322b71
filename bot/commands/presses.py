"""Routing for buttons and forms. Each one's id names its handler and holds its numbers."""

import re
from collections.abc import Callable
from typing import TypeVar

import discord

from bot.cards import notices
from bot.cards.model import Answer, Press
from bot.commands.wiring import Handler, dispatcher_of
from bot.play.context import Context
from bot.replying.messages import submitted
from rules import Refusal

H = TypeVar("H", bound=Handler[...])

HANDLERS: dict[str, Handler[...]] = {}

_ID = re.compile(r"([a-z]+)((?::\d{1,19})*)")


def on(press: Press) -> Callable[[H], H]:
    """The handler gets the context, the id's numbers, and a form's fields as keywords."""

    def register(handler: H) -> H:
        HANDLERS[press] = handler
        return handler

    return register


async def route(interaction: discord.Interaction) -> None:
    async def work(context: Context) -> Answer:
        parts = _ID.fullmatch(interaction.custom_id or "")
        if parts is None or parts[1] not in HANDLERS:
            raise Refusal("This release of Tenfold does not know that button. Use the command.")
        numbers = map(int, parts[2].split(":")[1:])
        return await HANDLERS[parts[1]](context, *numbers, **submitted(interaction))

    await dispatcher_of(interaction).answer(interaction, work)


@on(Press.CANCEL)
async def cancel(_context: Context) -> Answer:
    return notices.settled("Nothing was changed.")
