"""The one path that every command, button and form takes, and that always answers."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TypeAlias, TypeVar
from weakref import WeakValueDictionary

import discord

from bot.cards import notices
from bot.cards.model import Answer, Card, Form, Reply
from bot.play.visit import Venue, Visit
from bot.replying import charts
from bot.replying.actors import actor_of, bot_permissions
from bot.replying.courier import DEFER_AFTER, Courier
from bot.replying.guards import RateLimit, RecentIds
from bot.replying.messages import BARE, Look
from bot.replying.names import Names
from rules import Refusal
from storage.errors import AlreadyHandled, StorageError

log = logging.getLogger(__name__)

T = TypeVar("T")
Work: TypeAlias = Callable[[Visit], Awaitable[T]]


class Desk:
    def __init__(self, venue: Venue, emojis: Mapping[str, str], rate_limit: int) -> None:
        self.venue = venue
        self._emojis = emojis
        self._rate_limit = RateLimit(rate_limit)
        self._recent = RecentIds()
        self._names = Names()
        self._editing: WeakValueDictionary[int | None, asyncio.Lock] = WeakValueDictionary()
        self._in_flight: set[asyncio.Task[object] | None] = set()
        self._closing = False

    async def answer(self, interaction: discord.Interaction, work: Work[Answer]) -> None:
        if not self._recent.is_new(interaction.id):
            return
        visit, courier = Visit(self.venue, actor_of(interaction)), Courier(interaction)
        self._in_flight.add(asyncio.current_task())
        try:
            answer = await self._work(interaction, visit, work)
            await self._deliver(interaction, visit, courier, answer)
        except AlreadyHandled:
            log.info("Interaction %s was delivered again, and ignored", interaction.id)
        except Exception:
            log.exception("Interaction %s failed", interaction.id)
            await courier.send(notices.FAILED_AFTER_SAVING if visit.saved else notices.FAILED, BARE)
        finally:
            await courier.stop_clock()
            self._in_flight.discard(asyncio.current_task())

    async def _work(
        self, interaction: discord.Interaction, visit: Visit, work: Work[Answer]
    ) -> Answer:
        if self._closing:
            return notices.RESTARTING
        try:
            self._rate_limit.check(interaction.user.id, interaction.created_at.timestamp())
            return await work(visit)
        except Refusal as refusal:
            return notices.refusal(refusal)
        except StorageError as error:
            log.error("Interaction %s failed: %s", interaction.id, error)
            return notices.STORAGE_FAILED

    async def _deliver(
        self, interaction: discord.Interaction, visit: Visit, courier: Courier, answer: Answer
    ) -> None:
        if isinstance(answer, Form):
            await courier.show(answer)
            return
        reply = Reply([answer]) if isinstance(answer, Card) else answer
        actor, rights = visit.actor, bot_permissions(interaction)
        self._names.learn(interaction)
        rich = Look(rights.embed_links, self._emojis, partial(self._names.spell_out, interaction))
        look = BARE if visit.plain else rich

        if reply.update:
            async with self._turn_to_edit(actor.message_id):
                replacement = await courier.update(reply.update, look)
            if replacement and reply.update.roll_id:
                self.venue.deliveries.note(actor.server_id, reply.update.roll_id, replacement)
        for card in reply.cards:
            if card.file:
                await courier.defer_now()
            if card.chart and rights.attach_files and not visit.plain:
                card = replace(card, file=await charts.draw(card.chart))
            message_id = await courier.send(card, look)
            if card.roll_id:
                self.venue.deliveries.note(actor.server_id, card.roll_id, message_id)
            if card.file and message_id is None:
                await courier.send(notices.UPLOAD_FAILED, BARE)
                break
        for edit in reply.edits:
            async with self._turn_to_edit(edit.message_id):
                await courier.edit(edit, look)

    def _turn_to_edit(self, message_id: int | None) -> asyncio.Lock:
        """Two answers to one call must reach its card in order, or the older would stay on it."""
        return self._editing.setdefault(message_id, asyncio.Lock())

    async def suggest(self, interaction: discord.Interaction, work: Work[list[T]]) -> list[T]:
        """Suggestions cannot be deferred or refused, so whatever goes wrong, there are none."""
        lookup = work(Visit(self.venue, actor_of(interaction)))
        try:
            return await asyncio.wait_for(lookup, DEFER_AFTER)
        except Refusal:
            pass
        except (StorageError, TimeoutError) as error:
            log.warning("No suggestions: %s", str(error) or "storage was too slow")
        except Exception:
            log.exception("Suggestions failed")
        return []

    async def finish(self, patience: float) -> None:
        """Turn new work away, and wait for what is in flight."""
        self._closing = True
        if tasks := [task for task in self._in_flight if task]:
            await asyncio.wait(tasks, timeout=patience)
