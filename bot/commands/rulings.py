"""`/fix`, and the same two corrections in a roll's message menu."""

import discord
from discord.app_commands import Group, Range, autocomplete, describe

from bot.cards import rulings as cards
from bot.cards.model import Answer
from bot.cards.presses import Press
from bot.commands import options, presses
from bot.commands.options import ConsequenceOption, RiskOption, hints
from bot.commands.wiring import SERVERS, command, message_menu
from bot.play import rulings
from bot.play.context import Context
from rules import Stakes
from rules.house import HIGHEST_DIFFICULTY

group = Group(name="fix", description="Storyteller: correct a roll", **SERVERS)

_rolls = options.rolls(with_complications=False)
_Difficulty = Range[int, 1, HIGHEST_DIFFICULTY]


@command(group, "Storyteller: take a roll back, with its points, Willpower and complications")
@describe(**hints("roll", "reason"))
@autocomplete(roll=_rolls)
async def void(context: Context, roll: str | None = None, reason: str | None = None) -> Answer:
    return cards.voided(await rulings.void(context, roll, reason))


@command(group, "Storyteller: change a roll's stakes, and read the same dice again")
@describe(**hints("roll", "risk", "consequence"), difficulty="How many successes it needed")
@autocomplete(roll=_rolls)
async def amend(
    context: Context,
    roll: str | None = None,
    difficulty: _Difficulty | None = None,
    risk: RiskOption | None = None,
    consequence: ConsequenceOption | None = None,
) -> Answer:
    return cards.amended(await rulings.amend(context, roll, Stakes(difficulty, risk, consequence)))


@message_menu(SERVERS, "Void roll")
async def open_void(context: Context, message: discord.Message) -> Answer:
    return cards.void_form(await rulings.shown_by(context, message.id))


@message_menu(SERVERS, "Amend roll")
async def open_amend(context: Context, message: discord.Message) -> Answer:
    return cards.amend_form(await rulings.shown_by(context, message.id))


@presses.on(Press.VOID_FORM)
async def voided(context: Context, roll_id: int, reason: str = "", roll: str = "") -> Answer:
    return cards.voided(await rulings.void(context, roll or str(roll_id), reason))


@presses.on(Press.AMEND_FORM)
async def amended(
    context: Context,
    roll_id: int,
    difficulty: str = "",
    risk: str = "",
    consequence: str = "",
    roll: str = "",
) -> Answer:
    stakes = options.stakes_from_form(difficulty, risk, consequence)
    return cards.amended(await rulings.amend(context, roll or str(roll_id), stakes))


@presses.on(Press.UNDO)
async def undo(context: Context, roll_id: int, void_id: int) -> Answer:
    return cards.restored(await rulings.undo_void(context, roll_id, void_id))
