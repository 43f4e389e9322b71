"""`/call`, and the buttons and the form that answer one."""

import discord
from discord.app_commands import Group, autocomplete, choices, describe

from bot.cards import calls as cards
from bot.cards.model import Answer, Press, Reply
from bot.commands import options, presses
from bot.commands.options import ConsequenceOption, RiskOption, hints
from bot.commands.wiring import SERVERS, answers
from bot.play import calls
from bot.play.context import Context
from bot.play.rolling import Request
from rules import Refusal, Stakes, System

group = Group(name="call", description="Storyteller: ask for a roll", **SERVERS)

_PLAYER = "The one player to call and ping. Default: anyone"


async def _call(context: Context, request: Request, player: discord.User | None) -> Answer:
    if player and player.bot:
        raise Refusal("A bot cannot answer a call. Choose a person.")
    return cards.card(await calls.call(context, request, player.id if player else None))


@group.command(description="Storyteller: ask for a Core Roll, answered with one tap")
@describe(**hints("difficulty", "intent"), pool="Such as: wits + awareness", player=_PLAYER)
@choices(difficulty=options.DIFFICULTY_CHOICES)
@autocomplete(pool=options.called_pools)
@answers
async def roll(
    context: Context,
    pool: str,
    difficulty: int | None = None,
    intent: str | None = None,
    player: discord.User | None = None,
) -> Answer:
    return await _call(context, Request(System.ROLL, pool, Stakes(difficulty), intent), player)


@group.command(description="Storyteller: state the stakes of an action before the dice")
@describe(
    **hints("risk", "consequence", "intent", "price"),
    pool="Default: the player names it",
    player=_PLAYER,
)
@autocomplete(pool=options.called_pools)
@answers
async def action(
    context: Context,
    risk: RiskOption,
    consequence: ConsequenceOption,
    pool: str = "",
    intent: str | None = None,
    price: str | None = None,
    player: discord.User | None = None,
) -> Answer:
    request = Request(System.ACTION, pool, Stakes(None, risk, consequence), intent, price)
    return await _call(context, request, player)


@presses.on(Press.ANSWER)
@presses.on(Press.ANSWER_FORM)
async def answer(context: Context, call_id: int, pool: str | None = None) -> Answer:
    return cards.answered(await calls.answer(context, call_id, pool))


@presses.on(Press.HELP)
async def help_with(context: Context, call_id: int) -> Answer:
    return Reply(update=cards.card(await calls.help_with(context, call_id)))
