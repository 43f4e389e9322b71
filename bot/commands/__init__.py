"""Discord's input becomes a call into `bot.play`, and the result goes to `bot.cards`."""

from typing import Any

from discord.app_commands import Command, ContextMenu, Group

from bot.commands import (
    bank,
    boards,
    calls,
    characters,
    conditions,
    games,
    help,
    history,
    odds,
    privacy,
    rolls,
    rulings,
    saved,
    stats,
    talents,
    willpower,
)

__all__ = ["COMMANDS", "boards"]  # the board has only buttons, which its import registers

COMMANDS: list[Command[Any, ..., None] | Group | ContextMenu] = [
    rolls.roll,
    rolls.action,
    rolls.oppose,
    characters.group,
    willpower.group,
    talents.group,
    saved.group,
    conditions.group,
    games.group,
    bank.group,
    calls.group,
    rulings.group,
    rulings.open_void,
    rulings.open_amend,
    history.log,
    history.complication,
    history.scene,
    odds.group,
    stats.stats,
    privacy.group,
    help.help,
]
