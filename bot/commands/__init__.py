"""Discord's input becomes a call into `bot.play`, and the result goes to `bot.cards`."""

from typing import Any

from discord.app_commands import Command, ContextMenu, Group

from bot.commands import (
    bank,
    calls,
    characters,
    games,
    help,
    history,
    odds,
    privacy,
    rolls,
    rulings,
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
    rulings.group,
    *rulings.menus,
    history.log,
    history.complication,
    history.scene,
    odds.group,
    odds.stats,
    privacy.group,
    help.help,
]
