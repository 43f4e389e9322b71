"""An interaction as `bot.play` sees it."""

import discord

from bot.play.context import Actor
from storage.records import WHOLE_SERVER, Place, PlaceKind

_ANY_PLAYER = discord.Permissions(embed_links=True, attach_files=True)


def bot_permissions(interaction: discord.Interaction) -> discord.Permissions:
    """In a DM, an app may always embed and attach."""
    return interaction.app_permissions if interaction.guild_id else _ANY_PLAYER


def actor_of(interaction: discord.Interaction) -> Actor:
    user, channel, rights = interaction.user, interaction.channel, interaction.permissions
    # Where only the user has installed Tenfold, no one could use /game or /bank.
    visiting = interaction.is_user_integration() and not interaction.is_guild_integration()
    around = _around(interaction) if interaction.guild_id and not visiting else ()
    return Actor(
        interaction_id=interaction.id,
        user_id=user.id,
        server_id=interaction.guild_id or user.id,
        channel_id=interaction.channel_id or 0,
        at=int(interaction.created_at.timestamp()),
        around=around,
        channel_name=getattr(channel, "name", None) or "",
        manager=rights.manage_guild or rights.administrator,
        manages_category=rights.manage_channels and _manages_category(interaction),
        message_id=interaction.message.id if interaction.message else None,
        upload_limit=interaction.filesize_limit if bot_permissions(interaction).attach_files else 0,
    )


def _around(interaction: discord.Interaction) -> tuple[Place, ...]:
    channel = interaction.channel
    if isinstance(channel, discord.Thread):
        ids = [channel.id, channel.parent_id, getattr(channel.parent, "category_id", None)]
    else:
        ids = [None, interaction.channel_id, getattr(channel, "category_id", None)]
    known = (Place(kind, id_) for kind, id_ in zip(PlaceKind, ids, strict=False) if id_)
    return (*known, WHOLE_SERVER)


def _manages_category(interaction: discord.Interaction) -> bool:
    """An interaction gives the rights in one channel, which may be more than in its category."""
    channel = interaction.channel
    category = getattr(
        channel.parent if isinstance(channel, discord.Thread) else channel, "category", None
    )
    return category is None or bool(category.permissions_for(interaction.user).manage_channels)
