"""A request to Discord that did not go through."""

import aiohttp
import discord

REFUSED = (discord.HTTPException, aiohttp.ClientError, OSError)


def describe(error: Exception) -> str:
    """Codes only: Discord's own words can quote the message."""
    if isinstance(error, discord.HTTPException):
        return f"HTTP {error.status}, code {error.code}"
    return type(error).__name__
