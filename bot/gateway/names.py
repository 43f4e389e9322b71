"""Names in place of mentions: in what users type, and inside embeds.

An embed does not bring its users along, so Discord's phone apps may show a mention in one as a bare
number. The names come from recent interactions, and are kept only in memory.
"""

import asyncio
import re
from collections import OrderedDict
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import discord

from bot.gateway.actors import can_view
from bot.gateway.failures import REFUSED
from bot.ui.markup import escape

_IN_CARD = re.compile(r"<([@#])(\d+)>")  # users' text is escaped, so it cannot match
_TYPED = re.compile(r"<(?:(@&|@|#)!?(\d{1,19})|a?(:\w+:)\d+)>", re.ASCII)
_MOST = 5000
_MOST_LOOKED_UP = 3
_LOOKUP_TIME = 0.7


class Names:
    """The display names of the users who were seen lately."""

    def __init__(self) -> None:
        self._known: OrderedDict[tuple[int, int], str] = OrderedDict()
        self._lookups: dict[tuple[int, int], asyncio.Task[None]] = {}

    def learn(self, server_id: int, user_id: int, name: str) -> None:
        self._known[server_id, user_id] = name
        self._known.move_to_end((server_id, user_id))
        if len(self._known) > _MOST:
            self._known.popitem(last=False)

    def learn_from(self, interaction: discord.Interaction) -> None:
        """The user, and whoever their options name or mention."""
        server_id = interaction.guild_id or interaction.user.id
        members = _resolved(interaction, "members")
        for user_id, person in _resolved(interaction, "users").items():
            nickname = members.get(user_id, {}).get("nick")
            self.learn(
                server_id, int(user_id), nickname or person.get("global_name") or person["username"]
            )
        self.learn(server_id, interaction.user.id, interaction.user.display_name)

    def in_card(self, server_id: int, here: Mapping[int, str], text: str) -> str:
        """`here` names the card's own channel. Another might be a private one."""

        def spelled(mention: re.Match[str]) -> str:
            sign, number = mention[1], int(mention[2])
            name = here.get(number) if sign == "#" else self._known.get((server_id, number))
            return escape(sign + name) if name else mention[0]

        return _IN_CARD.sub(spelled, text) if "<" in text else text

    async def in_typed(self, interaction: discord.Interaction, text: str) -> str:
        """The text as its author saw it. Discord sends their mentions and emojis as ids."""
        if "<" not in text:
            return text
        server_id = interaction.guild_id or interaction.user.id
        mentioned = {int(found[2]) for found in _TYPED.finditer(text) if found[1] == "@"}
        unknown = [n for n in mentioned if (server_id, n) not in self._known][:_MOST_LOOKED_UP]
        if lookups := [self._lookup(interaction, server_id, user_id) for user_id in unknown]:
            await asyncio.wait(lookups, timeout=_LOOKUP_TIME)  # which cancels none: see `pacing`

        def spelled(found: re.Match[str]) -> str:
            if found[3]:
                return found[3]
            number = int(found[2])
            if found[1] == "@":
                return f"@{self._known.get((server_id, number), 'someone')}"
            return _role(interaction, number) if found[1] == "@&" else _channel(interaction, number)

        return _TYPED.sub(spelled, text)

    def _lookup(
        self, interaction: discord.Interaction, server_id: int, user_id: int
    ) -> asyncio.Task[None]:
        guild, key = interaction.guild, (server_id, user_id)
        fetch = guild.fetch_member if guild and guild.channels else interaction.client.fetch_user

        async def look_up() -> None:
            try:
                with suppress(*REFUSED):
                    self.learn(server_id, user_id, (await fetch(user_id)).display_name)
            finally:
                del self._lookups[key]

        if key not in self._lookups:
            self._lookups[key] = asyncio.create_task(look_up())
        return self._lookups[key]


def _resolved(interaction: discord.Interaction, kind: str) -> Mapping[str, Any]:
    data: Mapping[str, Any] = interaction.data or {}
    found: Mapping[str, Any] = data.get("resolved", {}).get(kind, {})
    return found


def _role(interaction: discord.Interaction, role_id: int) -> str:
    cached = interaction.guild.get_role(role_id) if interaction.guild else None
    sent = _resolved(interaction, "roles").get(str(role_id), {}).get("name")
    return f"@{sent or (cached.name.lstrip('@') if cached else 'role')}"


def _channel(interaction: discord.Interaction, channel_id: int) -> str:
    """Typing an id must not reveal the name of a channel that the user cannot see."""
    guild, name = (
        interaction.guild,
        _resolved(interaction, "channels").get(str(channel_id), {}).get("name"),
    )
    if guild and not name and can_view(interaction, channel_id):
        name = getattr(guild.get_channel_or_thread(channel_id), "name", None)
    return f"#{name or 'channel'}"
