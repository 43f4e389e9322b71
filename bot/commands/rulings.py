"""`/fix`, and the same two corrections in a roll's message menu."""

import discord
from discord.app_commands import ContextMenu, Group, Range, autocomplete, describe

from bot.cards import rulings as cards
from bot.cards.model import Answer, Press
from bot.commands import options, presses
from bot.commands.options import ConsequenceOption, RiskOption, hints
from bot.commands.wiring import SERVERS, answers
from bot.play import rulings
from bot.play.context import Context
from rules import Consequence, Risk, Stakes
from rules.house import HIGHEST_DIFFICULTY

group = Group(name="fix", description="Storyteller: correct a roll", **SERVERS)

_rolls = options.rolls(with_complications=False)
_Difficulty = Range[int, 1, HIGHEST_DIFFICULTY]


@group.command(description="Storyteller: undo a roll, with its points, Willpower and complications")
@describe(**hints("roll", "reason"))
@autocomplete(roll=_rolls)
@answers
async def void(context: Context, roll: str | None = None, reason: str | None = None) -> Answer:
    return cards.voided(await rulings.void(context, roll, reason))


@group.command(description="Storyteller: regrade the same dice under other stakes")
@describe(**hints("roll", "risk", "consequence"), difficulty="Successes needed")
@autocomplete(roll=_rolls)
@answers
async def amend(
    context: Context,
    roll: str | None = None,
    difficulty: _Difficulty | None = None,
    risk: RiskOption | None = None,
    consequence: ConsequenceOption | None = None,
) -> Answer:
    return cards.amended(await rulings.amend(context, roll, Stakes(difficulty, risk, consequence)))


@answers
async def _open_void(context: Context, message: discord.Message) -> Answer:
    return cards.void_form(await rulings.shown_by(context, message.id))


@answers
async def _open_amend(context: Context, message: discord.Message) -> Answer:
    return cards.amend_form(await rulings.shown_by(context, message.id))


menus = [
    ContextMenu(name="Void roll", callback=_open_void, **SERVERS),
    ContextMenu(name="Amend roll", callback=_open_amend, **SERVERS),
]


@presses.on(Press.VOID_FORM)
async def voided(context: Context, roll_id: int, reason: str = "") -> Answer:
    return cards.voided(await rulings.void(context, str(roll_id), reason))


@presses.on(Press.AMEND_FORM)
async def amended(
    context: Context, roll_id: int, difficulty: str = "", risk: str = "", consequence: str = ""
) -> Answer:
    stakes = Stakes(
        int(difficulty) if difficulty else None,
        Risk(risk) if risk else None,
        Consequence(consequence) if consequence else None,
    )
    return cards.amended(await rulings.amend(context, str(roll_id), stakes))
