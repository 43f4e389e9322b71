"""Keeping the commands that Discord shows equal to Tenfold's own.

Discord is asked each time, since another program with the same token may have replaced them.
"""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

import discord
from discord import app_commands

from bot.features.commands import COMMANDS
from bot.gateway.failures import describe

log = logging.getLogger(__name__)

# Discord's copy also has ids, a version and the deprecated `dm_permission`. None is compared.
_VALUES = ("type", "name", "value", "min_value", "max_value", "min_length", "max_length")
_LEFT_OUT_WHEN_EMPTY = ("description", "required", "autocomplete", "nsfw")
_UNORDERED = ("contexts", "integration_types", "channel_types")


async def sync_if_changed(tree: app_commands.CommandTree) -> None:
    try:
        if not await differences(tree):
            return
    except discord.HTTPException as error:
        log.warning("Discord did not list the commands (%s)", describe(error))
    try:
        await tree.sync()
    except discord.HTTPException as error:
        log.error(
            "Discord refused the commands (%s). If you see none, enable User Install on the "
            "portal's Installation page and restart. `tenfold doctor` checks that",
            describe(error),
        )
    else:
        log.info("Sent the commands to Discord")


async def differences(tree: app_commands.CommandTree) -> list[str]:
    """The names of the commands that Discord lacks, has in another form, or should not have."""
    assert tree.client.application_id is not None
    # Not `tree.fetch_commands`, whose objects cannot be turned back into all of their fields.
    theirs = _by_name(await tree.client.http.get_global_commands(tree.client.application_id))
    ours = _by_name(command.to_dict(tree) for command in COMMANDS)
    changed = (key for key in ours | theirs if ours.get(key) != theirs.get(key))
    return sorted({name for name, _kind in changed})


def _by_name(commands: Iterable[Mapping[str, Any]]) -> dict[tuple[str, int], dict[str, Any]]:
    return {(command["name"], command["type"]): _essence(command) for command in commands}


def _essence(part: Mapping[str, Any]) -> dict[str, Any]:
    """A command, option or choice, in a form that is the same as sent and as Discord echoes it."""
    permissions = part.get("default_member_permissions")  # sent as a number, echoed as text
    return {
        **{field: part.get(field) for field in _VALUES},
        **{field: part.get(field) or None for field in _LEFT_OUT_WHEN_EMPTY},
        **{field: sorted(part.get(field) or ()) for field in _UNORDERED},
        "permissions": None if permissions is None else int(permissions),
        "options": list(map(_essence, part.get("options") or ())),
        "choices": list(map(_essence, part.get("choices") or ())),
    }
