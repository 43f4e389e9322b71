"""Routing for buttons, menus and forms. Each one's id names its handler and holds its numbers."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import discord

from bot.gateway.messages import menu_behind, pressed_id, submitted
from bot.gateway.wiring import Handler, as_typed, dispatcher_of
from bot.request.context import Context
from bot.ui import notices
from bot.ui.model import Answer
from bot.ui.presses import Press
from rules import Refusal
from rules.text import keyboard_forms
from storage.queries.message_links import CardKind

H = TypeVar("H", bound=Handler)

_ID = re.compile(r"([a-z]+)((?::\d{1,19})*)", re.ASCII)


@dataclass(frozen=True)
class Route:
    handler: Handler
    card: CardKind | None


ROUTES: dict[str, Route] = {}


def on(press: Press, card: CardKind | None = None) -> Callable[[H], H]:
    """The handler gets the context, the id's numbers, and a form's fields as keywords.

    With `card`, the first number is that of the pressed card, which the press brings up to date.
    """

    def register(handler: H) -> H:
        ROUTES[press] = Route(handler, card)
        return handler

    return register


def _parse(press_id: str) -> tuple[Route | None, list[int]]:
    if (parts := _ID.fullmatch(press_id)) is None:
        return None, []
    return ROUTES.get(parts[1]), list(map(int, parts[2].split(":")[1:]))


async def route(interaction: discord.Interaction) -> None:
    found, numbers = _parse(pressed_id(interaction))
    lister, page = _parse(menu_behind(interaction) or "")

    async def work(context: Context) -> Answer:
        if found is None:
            raise Refusal("This release of Tenfold does not know that button. Use the command.")
        fields = await as_typed(interaction, submitted(interaction))
        try:
            return await found.handler(context, *numbers, **fields)
        except Refusal as refusal:
            if not fields:
                raise
            return notices.refusal_keeping(
                refusal, submitted(interaction, typed_only=True).values()
            )

    pressed = (found.card, numbers[0]) if found and found.card and numbers else None
    refresh = (lambda context: lister.handler(context, *page)) if lister else None
    await dispatcher_of(interaction).answer(interaction, work, pressed, refresh)


def whole_number(text: str, what: str) -> int | None:
    """A form's field as a number, or None if it is empty."""
    text = keyboard_forms(text).strip()
    if text and not re.fullmatch(r"[-+]?\d{1,18}", text, re.ASCII):
        raise Refusal(f"{what} must be a whole number, such as 1.")
    return int(text) if text else None


@on(Press.CANCEL)
async def cancel(_context: Context) -> Answer:
    return notices.settled("Nothing was changed.")
