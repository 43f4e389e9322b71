"""The link that adds Tenfold, with its bot user, to a server."""

import discord

SCOPES = ("bot", "applications.commands")

# Replies may need the last two. The others let it update an old card, or post when a reply is
# refused.
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
)


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=PERMISSIONS, scopes=SCOPES)
