"""The Discord client: what it asks for, and where it sends each interaction."""

import asyncio
import logging
from typing import Any

import discord
from discord import app_commands
from discord.abc import GuildChannel

from bot import emojis, registration
from bot.features import redrawing
from bot.features.commands import COMMANDS
from bot.gateway import pacing, routing
from bot.gateway.dispatcher import Dispatcher
from bot.gateway.invite import invite_link
from bot.gateway.wiring import dispatcher_of
from bot.request.context import Context
from bot.request.services import Services
from bot.ui.model import Answer
from rules import Refusal

log = logging.getLogger(__name__)

_PRESSES = (discord.InteractionType.component, discord.InteractionType.modal_submit)

# Tenfold has no voice features, so the host need not hear that their libraries are missing.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class _Tree(app_commands.CommandTree):
    async def on_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError
    ) -> None:
        """Handlers have their own error path, so this is a command that never reached one."""

        async def refuse(_context: Context) -> Answer:
            raise Refusal(
                "Tenfold does not know that command, or one of its options. Reload Discord, and "
                "choose from its list."
            )

        log.warning("Interaction %s matched no handler (%s)", interaction.id, type(error).__name__)
        if interaction.type is not discord.InteractionType.autocomplete:
            await dispatcher_of(interaction).answer(interaction, refuse)


class Tenfold(discord.AutoShardedClient):
    """The bot. It holds no game logic: commands and presses go to its `Dispatcher`."""

    def __init__(
        self,
        services: Services,
        *,
        rate_limit: int = 0,
        shard_count: int = 1,
        shard_ids: list[int] | None = None,
        pictures: bool = True,
        board_interval: float | None = None,
    ) -> None:
        shard_ids = shard_ids or list(range(shard_count))
        if board_interval is None:
            board_interval = pacing.BOARD_INTERVAL
        super().__init__(
            connector=pacing.PacedConnector(len(shard_ids) / shard_count),
            intents=discord.Intents(guilds=True),  # to know a thread's channel and category
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            enable_debug_events=True,  # for `RecentEvents`
            shard_count=shard_count,
            shard_ids=shard_ids,
        )
        self.faces: dict[str, str] = {}
        self.dispatcher = Dispatcher(
            self, services, redrawing.draw, self.faces, rate_limit, board_interval
        )
        self.tree = _Tree(self)
        for command in COMMANDS:
            self.tree.add_command(command)
        self._pictures = pictures
        self._uploading: asyncio.Task[None] | None = None

    async def setup_hook(self) -> None:
        assert self.application_id is not None
        log.info("Add Tenfold to a server: %s", invite_link(self.application_id))
        await registration.sync_if_changed(self.tree)
        await self.dispatcher.redrawer.load(self._is_on_our_shards)
        if self._pictures:
            self._uploading = asyncio.create_task(self._upload_faces())

    def _is_on_our_shards(self, server_id: int) -> bool:
        return (server_id >> 22) % (self.shard_count or 1) in (self.shard_ids or ())

    async def _upload_faces(self) -> None:
        self.faces.update(await emojis.upload(self))

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        """discord.py starts a task for each event with a handler. A command needs neither."""
        if event == "socket_raw_receive":
            self.dispatcher.recent_events.note(args[0])
        elif event != "interaction" or args[0].type in _PRESSES:
            super().dispatch(event, *args, **kwargs)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await routing.route(interaction)

    async def on_ready(self) -> None:
        self.dispatcher.redrawer.catch_up()

    async def on_thread_join(self, thread: discord.Thread) -> None:
        self.dispatcher.redrawer.blocked.changed(thread.id)

    async def on_thread_update(self, _before: discord.Thread, thread: discord.Thread) -> None:
        self.dispatcher.redrawer.blocked.changed(thread.id)

    async def on_guild_channel_update(self, _before: GuildChannel, channel: GuildChannel) -> None:
        self.dispatcher.redrawer.blocked.changed(channel.id)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self.dispatcher.redrawer.place_gone(event.guild_id, event.thread_id)

    async def on_guild_channel_delete(self, channel: GuildChannel) -> None:
        await self.dispatcher.redrawer.place_gone(channel.guild.id, channel.id)

    async def on_guild_remove(self, server: discord.Guild) -> None:
        await self.dispatcher.redrawer.place_gone(server.id)

    async def close(self) -> None:
        if self._uploading:
            self._uploading.cancel()
        self.dispatcher.redrawer.queue.stop()
        await super().close()
