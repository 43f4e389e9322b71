"""Oppose, Soak and Mark."""

import discord

from bot.features.contests import forms, marking, play
from bot.features.ratings import commands as ratings
from bot.features.rolls.cards import roll_reply
from bot.features.tracks import commands as tracks
from bot.features.tracks.cards import changed
from bot.gateway import routing
from bot.gateway.routing import whole_number
from bot.gateway.wiring import ANYWHERE, message_menu
from bot.request.context import Context
from bot.ui import paging
from bot.ui.model import Answer, Reply
from bot.ui.presses import Press
from storage.queries.message_links import CardKind


@message_menu(ANYWHERE, "Oppose roll")
async def oppose_message(context: Context, message: discord.Message) -> Answer:
    return forms.oppose(await play.to_oppose_on(context, message.id))


@routing.on(Press.OPPOSE)
async def open_oppose(context: Context, roll_id: int, character_id: int | None = None) -> Answer:
    return forms.oppose(await play.to_oppose(context, roll_id, character_id))


@routing.on(Press.OPPOSE_PAGE)
async def turn_page(context: Context, roll_id: int, page: int) -> Answer:
    return paging.turned(forms.oppose(await play.to_oppose(context, roll_id, None), page))


@routing.on(Press.OPPOSE_FORM)
@ratings.for_an_opposed_roll
async def oppose(
    context: Context,
    roll_id: int,
    character_id: int = 0,
    pool: str = "",
    roll: str = "",
    character: str = "",
) -> Answer:
    roll_id = whole_number(roll, "The roll") or roll_id
    character_id = whole_number(character, "The character") or character_id
    return roll_reply(await play.oppose(context, roll_id, pool, character_id))


@routing.on(Press.SOAK, CardKind.ROLL)
async def open_soak(context: Context, roll_id: int) -> Answer:
    return forms.soak(await play.to_soak(context, roll_id))


@routing.on(Press.SOAK_FORM, CardKind.ROLL)
@ratings.for_a_soak
async def soak(context: Context, roll_id: int, pool: str = "", roll: str = "") -> Answer:
    return roll_reply(await play.soak(context, whole_number(roll, "The roll") or roll_id, pool))


@routing.on(Press.MARK, CardKind.ROLL)
async def open_mark(context: Context, card_id: int, roll_id: int = 0) -> Answer:
    return forms.mark(await marking.unmarked(context, card_id, roll_id))


@routing.on(Press.MARK_FORM, CardKind.ROLL)
async def mark(context: Context, _card_id: int, roll_id: int, shown: int, **fields: str) -> Answer:
    return Reply(changed([await marking.mark(context, roll_id, shown, tracks.marking(**fields))]))
