"""`/character give`, and the buttons that hand a character over."""

import discord
from discord.app_commands import autocomplete, describe

from bot.features.characters.commands import character_group
from bot.features.offers import cards, play
from bot.features.options import hints, own_characters
from bot.gateway import routing
from bot.gateway.wiring import command
from bot.request.context import Context
from bot.ui.model import Answer, Card, Reply
from bot.ui.presses import Press
from rules import Refusal
from storage.queries.message_links import CardKind


@command(character_group, "Offer a character to another player")
@describe(**hints("character"), player="Who may accept it")
@autocomplete(character=own_characters)
async def give(context: Context, player: discord.User, character: str | None = None) -> Answer:
    if player.bot:
        raise Refusal("A bot cannot play a character. Choose a person.")
    return cards.offered(await play.give(context, character, player.id))


@routing.on(Press.ACCEPT, CardKind.OFFER)
async def accept(context: Context, offer_id: int) -> Answer:
    return cards.accepted(await play.accept(context, offer_id))


@routing.on(Press.WITHDRAW_OFFER, CardKind.OFFER)
async def withdraw(context: Context, offer_id: int) -> Answer:
    return Reply(update=cards.offer_card(await play.withdraw(context, offer_id)))


@routing.on(Press.TAKE_CHARACTER)
async def take_character(context: Context, game_id: int) -> Answer:
    return Card(cards.received(await play.take_back(context, game_id), context.actor.user_id), None)
