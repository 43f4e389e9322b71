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
from bot.play.context import Context, Services
from bot.replying import charts
from bot.replying.actors import actor_of, bot_permissions
from bot.replying.guards import RateLimit, RecentIds
from bot.replying.messages import BARE, Look
from bot.replying.names import Names
from bot.replying.responder import DEFER_AFTER, Responder
from rules import Refusal
from storage.errors import AlreadyHandled, StorageError

log = logging.getLogger(__name__)

T = TypeVar("T")
Work: TypeAlias = Callable[[Context], Awaitable[T]]


class Dispatcher:
    def __init__(self, services: Services, emojis: Mapping[str, str], rate_limit: int) -> None:
        self.services = services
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
        context, responder = Context(self.services, actor_of(interaction)), Responder(interaction)
        self._in_flight.add(asyncio.current_task())
        try:
            answer = await self._work(interaction, context, work)
            await self._deliver(interaction, context, responder, answer)
        except AlreadyHandled:
            log.info("Interaction %s was delivered again, and ignored", interaction.id)
        except Exception:
            log.exception("Interaction %s failed", interaction.id)
            await responder.send(
                notices.FAILED_AFTER_SAVING if context.saved else notices.FAILED, BARE
            )
        finally:
            await responder.stop_clock()
            self._in_flight.discard(asyncio.current_task())

    async def _work(
        self, interaction: discord.Interaction, context: Context, work: Work[Answer]
    ) -> Answer:
        if self._closing:
            return notices.RESTARTING
        try:
            self._rate_limit.check(interaction.user.id, interaction.created_at.timestamp())
            return await work(context)
        except Refusal as refusal:
            return notices.refusal(refusal)
        except StorageError as error:
            log.error("Interaction %s failed: %s", interaction.id, error)
            return notices.STORAGE_FAILED

    async def _deliver(
        self,
        interaction: discord.Interaction,
        context: Context,
        responder: Responder,
        answer: Answer,
    ) -> None:
        if isinstance(answer, Form):
            await responder.show(answer)
            return
        reply = Reply([answer]) if isinstance(answer, Card) else answer
        actor, rights = context.actor, bot_permissions(interaction)
        self._names.learn(interaction)
        rich = Look(rights.embed_links, self._emojis, partial(self._names.spell_out, interaction))
        look = BARE if context.plain else rich

        if reply.update:
            async with self._turn_to_edit(actor.message_id):
                replacement = await responder.update(reply.update, look)
            if replacement and reply.update.roll_id:
                self.services.message_links.note(actor.server_id, reply.update.roll_id, replacement)
        for card in reply.cards:
            if card.file:
                await responder.defer_now()
            if card.chart and rights.attach_files and not context.plain:
                card = replace(card, file=await charts.draw(card.chart))
            message_id = await responder.send(card, look)
            if card.roll_id:
                self.services.message_links.note(actor.server_id, card.roll_id, message_id)
            if card.file and message_id is None:
                await responder.send(notices.UPLOAD_FAILED, BARE)
                break
        for edit in reply.edits:
            async with self._turn_to_edit(edit.message_id):
                await responder.edit(edit, look)

    def _turn_to_edit(self, message_id: int | None) -> asyncio.Lock:
        """Two answers to one call must reach its card in order, or the older would stay on it."""
        return self._editing.setdefault(message_id, asyncio.Lock())

    async def suggest(self, interaction: discord.Interaction, work: Work[list[T]]) -> list[T]:
        """Suggestions cannot be deferred or refused, so whatever goes wrong, there are none."""
        lookup = work(Context(self.services, actor_of(interaction)))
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
