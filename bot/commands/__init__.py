"""Discord's input becomes a call into `bot.play`, and the result goes to `bot.cards`."""

from typing import Any

from discord.app_commands import Command, ContextMenu, Group

from bot.commands import (
    bank,
    calls,
    chances,
    characters,
    fixes,
    games,
    help,
    history,
    privacy,
    rolls,
    saved,
    talents,
    willpower,
)

COMMANDS: list[Command[Any, ..., None] | Group | ContextMenu] = [
    rolls.roll,
    rolls.action,
    characters.group,
    willpower.group,
    talents.group,
    saved.group,
    games.group,
    bank.group,
    calls.group,
    fixes.group,
    *fixes.menus,
    history.log,
    history.complication,
    history.scene,
    chances.odds,
    chances.stats,
    privacy.group,
    help.help,
]
