"""A message as a reader sees it, in plain text."""

import re
from collections.abc import Mapping

import discord

_MARKUP = re.compile(
    r"\\(?P<escaped>.)"
    r"|```\n(?P<block>[^`]*)\n```"
    r"|`(?P<code>[^`]*)`"
    r"|\[(?=(?:\\.|[^]\\])*]\(https:)|]\(https:[^)]*\)"
    r"|<:\w+_(?P<face>\d+):\d+>"
    r"|<(?P<mention>[@#])(?P<id>\d+)>"
    r"|\*|^(?:###|-#|>) ",
    re.MULTILINE,
)


def as_text(message: discord.Message, names: Mapping[int, str]) -> str:
    def shown(found: re.Match[str]) -> str:
        if found["mention"]:
            return found["mention"] + names.get(int(found["id"]), found["id"])
        return found["escaped"] or found["block"] or found["code"] or found["face"] or ""

    # Beside an embed, the content is only a ping, which the embed repeats.
    texts = [embed.description or "" for embed in message.embeds] or [message.content]
    lines = [_MARKUP.sub(shown, text) for text in texts]
    lines += (embed.footer.text for embed in message.embeds if embed.footer.text)
    if labels := button_labels(message):
        lines.append(" ".join(f"[{label}]" for label in labels))
    return "\n".join(lines)


def button_labels(message: discord.Message) -> list[str]:
    rows = (row for row in message.components if isinstance(row, discord.ActionRow))
    return [b.label or "" for row in rows for b in row.children if isinstance(b, discord.Button)]
