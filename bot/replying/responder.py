"""Getting one reply to Discord: in time, to the right eyes, by any route that works."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TypeAlias

import discord

from bot.cards import notices
from bot.cards.model import Card, Edit, Form
from bot.replying.failures import REFUSED, describe
from bot.replying.messages import BARE, Look, Message, modal, pages

log = logging.getLogger(__name__)

DEFER_AFTER = 2.0
"""Of Discord's three seconds. The rest is for the network."""

_ALREADY_ACKNOWLEDGED = 40060

Route: TypeAlias = Callable[[Message, bool], Awaitable[int | None]]


class Responder:
    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        self._acknowledged = False
        self._placeholder = False
        self._deferring: asyncio.Task[None] | None = None
        # Bounded, so that a host's wrong clock cannot make every reply a deferred one.
        age = min(max((discord.utils.utcnow() - interaction.created_at).total_seconds(), 0), 1)
        self._timer = asyncio.get_running_loop().call_later(DEFER_AFTER - age, self._deadline_nears)

    def _deadline_nears(self) -> None:
        self._deferring = asyncio.create_task(self._defer())

    async def _defer(self) -> None:
        # A defer fixes its message's visibility before the result is known, so it is private.
        # A press needs no message: it is acknowledged silently.
        thinking = self._interaction.message is None
        try:
            await self._interaction.response.defer(ephemeral=True, thinking=thinking)
        except REFUSED as error:
            if not self._failed("a defer", error):
                return
        self._acknowledged, self._placeholder = True, thinking

    async def stop_clock(self) -> None:
        self._timer.cancel()
        if self._deferring:
            await self._deferring

    async def defer_now(self) -> None:
        """Before an upload, which may itself take longer than the deadline."""
        await self.stop_clock()
        if not self._acknowledged:
            await self._defer()

    async def show(self, form: Form) -> None:
        await self.stop_clock()
        if self._acknowledged:  # a form can only be a first response
            await self.send(notices.FORM_TOO_LATE, BARE)
            return
        try:
            await self._interaction.response.send_modal(modal(form))
        except REFUSED as error:
            self._failed("a form", error)

    async def update(self, card: Card, look: Look) -> int | None:
        """Replace the pressed message. If refused, send the card anew, and return its id."""
        await self.stop_clock()
        first, *rest = pages(card, look)
        try:
            if self._acknowledged:
                await self._interaction.edit_original_response(**first.to_edit())
            else:
                await self._interaction.response.edit_message(**first.to_edit())
                self._acknowledged = True
        except REFUSED as error:
            self._failed("an edit", error)
            return await self.send(replace(card, ping=None), look)
        await self._send_all(rest, card.private, self._respond)
        return None

    async def send(self, card: Card, look: Look) -> int | None:
        """Send a card, and return its message's id, or None if Discord refused every way."""
        await self.stop_clock()
        if self._placeholder and not card.private:
            await self.send(notices.RESULT_FOLLOWS, BARE)
        plain = card.without_chart()
        attempts: list[tuple[Card, Look, Route]] = [
            (card, look, self._respond),
            (plain, BARE, self._respond),
        ]
        if not card.private:
            attempts.append((plain, BARE, self._post))
        for version, its_look, route in attempts:
            if message_id := await self._send_all(pages(version, its_look), card.private, route):
                return message_id
        return None

    async def _send_all(self, messages: list[Message], private: bool, route: Route) -> int | None:
        first_id = None
        for message in messages:
            try:
                message_id = await route(message, private)
            except REFUSED as error:
                self._failed("a reply", error)
                break
            first_id = first_id or message_id
        return first_id

    async def _respond(self, message: Message, private: bool) -> int | None:
        interaction = self._interaction
        if not self._acknowledged:
            response = await interaction.response.send_message(
                **message.to_send(), ephemeral=private
            )
            self._acknowledged = True
            return response.message_id
        if not self._placeholder:
            sent = await interaction.followup.send(
                **message.to_send(), ephemeral=private, wait=True
            )
            return int(sent.id)
        if not private:  # a follow-up now would fill the private placeholder, unseen by the table
            return None
        parts = message.to_send()
        files = [parts.pop("file")] if message.file else []
        filled = await interaction.edit_original_response(**parts, attachments=files)
        self._placeholder = False
        return filled.id

    async def _post(self, message: Message, _private: bool) -> int | None:
        """As the bot itself, which needs no interaction token."""
        channel = self._interaction.client.get_partial_messageable(
            self._interaction.channel_id or 0
        )
        return (await channel.send(**message.to_send())).id

    async def edit(self, edit: Edit, look: Look) -> None:
        channel = self._interaction.client.get_partial_messageable(edit.channel_id)
        try:
            await channel.get_partial_message(edit.message_id).edit(
                **pages(edit.card, look)[0].to_edit()
            )
        except REFUSED as error:
            log.info("An old card stays as it was (%s)", describe(error))

    def _failed(self, what: str, error: Exception) -> bool:
        """Log it, and return whether the interaction is acknowledged all the same."""
        log.warning(
            "Discord refused %s to interaction %s (%s)",
            what,
            self._interaction.id,
            describe(error),
        )
        # It is when Discord took an earlier try whose answer was lost on the way back.
        self._acknowledged |= getattr(error, "code", None) == _ALREADY_ACKNOWLEDGED
        return self._acknowledged
