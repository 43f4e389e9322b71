"""Sending a handler's answer, and passing on which older cards must follow it."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

import discord

from bot.gateway import actors, charts
from bot.gateway.invite import invite_link
from bot.gateway.messages import BARE, Look
from bot.gateway.redrawer import Redrawer
from bot.gateway.responder import Responder
from bot.request.context import Context, Observer
from bot.ui import notices
from bot.ui.model import Answer, Card, Form, Reply
from bot.workers.jobs import Progress
from storage.queries.message_links import CardKind, CardRef


class Effects(Observer):
    """What a request has done, as far as its reply must know."""

    def __init__(self, responder: Responder) -> None:
        self._responder = responder
        self.plain = self.saved = self.left_sweeps = False
        self.changed: Sequence[CardRef] = ()

    def look_is(self, *, plain: bool) -> None:
        self.plain = plain

    def committed(self, changed: Sequence[CardRef], *, left_sweeps: bool) -> None:
        self.saved, self.changed, self.left_sweeps = True, changed, left_sweeps

    def working(self, progress: Progress | None = None) -> None:
        self._responder.expect_delay(notices.working(progress))


@dataclass(frozen=True)
class Delivery:
    """All that is needed to send one answer."""

    interaction: discord.Interaction
    context: Context
    effects: Effects
    responder: Responder
    redrawer: Redrawer
    look: Look
    pressed: CardRef | None

    async def send(self, answer: Answer) -> None:
        if isinstance(answer, Form):
            await self.responder.show(answer)
            if self.pressed and self.pressed.kind is CardKind.BOARD:
                self.redrawer.mark(self.pressed)
            return
        reply = Reply([answer]) if isinstance(answer, Card) else answer
        shown = {card.ref: card for card in (reply.update, *reply.cards) if card and card.ref}
        with ExitStack() as in_flight:
            # Nothing is awaited between the commit and here, so these come in the commits' order.
            for card in shown.values():
                in_flight.enter_context(self.redrawer.showing(card))
            for card in reply.cards:
                if card.file:
                    in_flight.enter_context(card.file.content)
            by_token = self.pressed is not None and not reply.update and self._needs_token()
            self._mark_changed(
                skipping=[*shown, self.pressed if by_token and not self._is_private else None]
            )
            edited = self.redrawer.outcome_for(reply.depends_on) if reply.depends_on else None
            if by_token:
                await self.responder.acknowledge()
            if (
                self.pressed
                and not reply.update
                and (by_token or self.pressed not in self.effects.changed)
            ):
                self.redrawer.mark(self.pressed, self.interaction if by_token else None)
            await self._send_cards(reply)
        if edited and not await edited:
            await self.responder.send(notices.CARD_STAYS, BARE)
        if reply.needs_edits and (warning := self._why_no_edits()):
            await self.responder.send(notices.note(warning), BARE)

    @property
    def _is_private(self) -> bool:
        message = self.interaction.message
        return bool(message and message.flags.ephemeral)

    def _needs_token(self) -> bool:
        """Whether the pressed card can be edited only through this press."""
        assert self.pressed is not None
        stuck = self.redrawer.is_stuck(self.pressed)
        return self._is_private or stuck or not actors.can_edit_cards(self.interaction)

    def _mark_changed(self, skipping: list[CardRef | None]) -> None:
        for card in dict.fromkeys(self.effects.changed):
            if card not in skipping:
                self.redrawer.mark(card)
        if self.effects.saved:
            self.redrawer.mark_boards(self.context.actor.server_id, skipping)

    async def _send_cards(self, reply: Reply) -> None:
        links = self.context.services.message_links
        if (
            self.pressed
            and self.pressed.kind is CardKind.CALL
            and not self._is_private
            and self.interaction.message
        ):
            links.note(self.pressed, self.interaction.message.id)  # older calls were not linked
        if reply.update:
            message_id = await self.responder.update(reply.update, self.look)
            is_anew = self.interaction.message and message_id != self.interaction.message.id
            if reply.update.ref and message_id and is_anew:
                links.note(reply.update.ref, message_id)
        for card in reply.cards:
            wants_chart = card.chart and not self.effects.plain
            if card.file or wants_chart:  # an upload may itself take longer than the deadline
                await self.responder.acknowledge(private=card.private)
            if card.chart and wants_chart:
                workers, server_id = self.context.services.workers, self.context.actor.server_id
                card = replace(card, file=await charts.draw(workers, server_id, card.chart))
            message_id = await self.responder.send(card, self.look)
            if card.ref:
                links.note(card.ref, message_id)
            if card.file and message_id is None:
                await self.responder.send(notices.UPLOAD_FAILED, BARE)
                break

    def _why_no_edits(self) -> str | None:
        if actors.lacks_bot_user(self.interaction):
            return notices.not_joined(invite_link(self.interaction.application_id))
        return None if self.interaction.app_permissions.view_channel else notices.CANNOT_VIEW
