"""The least that discord.py accepts of each of Discord's objects."""

import itertools
import time

APPLICATION, SERVER, CHANNEL = 100, 200 << 22, 300
TOKEN = "loopback.secret-token.0123456789"
EVERY_PERMISSION = str(2**47 - 1)
SUPPRESS_EMBEDS, EPHEMERAL = 4, 64

_counter = itertools.count()


class Attachment(str):
    """An option's value that is the id of an attached file."""


def snowflake(seconds_ago=0):
    return (int((time.time() - seconds_ago) * 1000) - 1420070400000) << 22 | next(_counter) % 2**22


def user(user_id):
    return {"id": str(user_id), "username": f"u{user_id}", "discriminator": "0", "avatar": None}


def application():
    return {
        "id": str(APPLICATION),
        "name": "Tenfold",
        "icon": None,
        "description": "",
        "flags": 0,
        "bot_public": True,
        "bot_require_code_grant": False,
        "verify_key": "",
        "owner": user(1),
    }


def channel():
    return {
        "id": str(CHANNEL),
        "type": 0,
        "name": "table",
        "position": 0,
        "permission_overwrites": [],
    }


def server():
    return {"id": str(SERVER), "name": "Loopback", "member_count": 1, "channels": [channel()]}


def message(message_id, flags=0):
    return {
        "id": str(message_id),
        "channel_id": str(CHANNEL),
        "type": 0,
        "content": "",
        "author": user(APPLICATION),
        "attachments": [],
        "embeds": [],
        "mentions": [],
        "mention_roles": [],
        "pinned": False,
        "mention_everyone": False,
        "tts": False,
        "timestamp": "2026-01-01T00:00:00+00:00",
        "edited_timestamp": None,
        "flags": flags,
    }


def command(name, options, focused=None):
    kinds = {str: 3, int: 4, bool: 5, Attachment: 11}
    given = [
        {"name": key, "type": kinds[type(value)], "value": value, "focused": key == focused}
        for key, value in options.items()
    ]
    root, *subcommands = name.split()
    for subcommand in subcommands:
        given = [{"name": subcommand, "type": 1, "options": given}]
    return {"id": "1", "name": root, "type": 1, "options": given}


def interaction(kind, user_id, data):
    interaction_id = str(snowflake())
    return {
        "id": interaction_id,
        "token": f"itoken{interaction_id}",
        "type": kind,
        "data": data,
        "application_id": str(APPLICATION),
        "version": 1,
        "attachment_size_limit": 10 * 2**20,
        "guild_id": str(SERVER),
        "channel": channel(),
        "app_permissions": EVERY_PERMISSION,
        "authorizing_integration_owners": {"0": str(SERVER)},
        "member": {"user": user(user_id), "roles": [], "flags": 0, "permissions": "0"},
    }
