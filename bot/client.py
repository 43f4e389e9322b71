"""The Discord client: what it asks for, and where it sends each interaction."""

import asyncio
import logging
from typing import Any

import discord
from discord import app_commands

from bot import emojis, registration
from bot.features import redrawing
from bot.features.commands import COMMANDS
from bot.gateway import routing, stored_cards
from bot.gateway.dispatcher import Dispatcher
from bot.gateway.invite import invite_link
from bot.gateway.redrawer import BOARD_INTERVAL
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
        board_interval: float = BOARD_INTERVAL,
    ) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True),  # to know a thread's channel and category
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            enable_debug_events=True,  # for `RecentEvents`
            shard_count=shard_count,
            shard_ids=shard_ids or list(range(shard_count)),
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
        await self._catch_up_boards()
        if self._pictures:
            self._uploading = asyncio.create_task(self._upload_faces())

    async def _catch_up_boards(self) -> None:
        for card in await stored_cards.live_boards(self.dispatcher.services):
            if (card.server_id >> 22) % (self.shard_count or 1) in (self.shard_ids or ()):
                self.dispatcher.redrawer.watch_board(card)
                self.dispatcher.redrawer.mark(card)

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

    async def close(self) -> None:
        if self._uploading:
            self._uploading.cancel()
        self.dispatcher.redrawer.stop()
        await super().close()
