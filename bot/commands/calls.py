"""`/call`, and the buttons and forms of a call's card."""

import discord
from discord.app_commands import Group, Namespace, autocomplete, choices, describe

from bot.cards import call_forms, rolled
from bot.cards import calls as cards
from bot.cards.model import Answer, Reply
from bot.cards.presses import Press
from bot.commands import options, presses
from bot.commands.options import Choices, ConsequenceOption, RiskOption, hints, suggests
from bot.commands.wiring import SERVERS, command
from bot.play import answering, calls, suggestions
from bot.play.answering import Question, StakesChanged
from bot.play.context import Context
from bot.play.rolling import Request
from rules import Refusal, Stakes, System
from storage.message_links import CardKind

group = Group(name="call", description="Agree on a roll before the dice fall", **SERVERS)

_PLAYER = "Ask only this player, and ping them. Default: everyone"
_ROLL_OPTIONS = frozenset({"difficulty", "intent", "player", "against"})
_ACTION_OPTIONS = frozenset({"risk", "consequence", "intent", "price", "player"})


async def _call(context: Context, request: Request, player: discord.User | None) -> Answer:
    if player and player.bot:
        raise Refusal("A bot cannot answer a call. Choose a person.")
    return cards.card(await calls.call(context, request, player.id if player else None))


@command(group, "Storyteller: ask for a Core Roll, which players answer with one tap")
@describe(
    **hints("difficulty", "intent", "against"),
    pool="What to roll, such as: wits + awareness",
    player=_PLAYER,
)
@choices(difficulty=options.DIFFICULTY_CHOICES)
@autocomplete(pool=options.called_pools(System.ROLL), against=options.rolls_to_oppose)
async def roll(
    context: Context,
    pool: str,
    difficulty: int | None = None,
    intent: str | None = None,
    player: discord.User | None = None,
    against: str | None = None,
) -> Answer:
    request = Request(
        System.ROLL, pool, Stakes(difficulty), intent, against=against, options=_ROLL_OPTIONS
    )
    return await _call(context, request, player)


@command(group, "Storyteller: state the stakes of an action, and ask for its roll")
@describe(
    **hints("risk", "consequence", "intent", "price"),
    pool="What to roll. Default: the player chooses",
    player=_PLAYER,
)
@autocomplete(pool=options.called_pools(System.ACTION))
async def action(
    context: Context,
    risk: RiskOption,
    consequence: ConsequenceOption,
    pool: str = "",
    intent: str | None = None,
    price: str | None = None,
    player: discord.User | None = None,
) -> Answer:
    stakes = Stakes(None, risk, consequence)
    request = Request(System.ACTION, pool, stakes, intent, price, options=_ACTION_OPTIONS)
    return await _call(context, request, player)


@command(group, "Say what you want to try, so that a Storyteller can set the stakes")
@describe(intent="What you want to try", pool="What you would roll. You can also choose that later")
@autocomplete(pool=options.pools(None))
async def propose(context: Context, intent: str, pool: str = "") -> Answer:
    request = Request(System.ACTION, pool, intent=intent, options=frozenset({"intent"}))
    return cards.card(await calls.propose(context, request))


@suggests
async def open_calls(context: Context, typed: str, _others: Namespace) -> Choices:
    found = await suggestions.open_calls(context)
    return options.numbered({call.id: cards.label(call) for call in found}, typed)


@command(group, "Close a call, or a proposal of your own")
@describe(call="Which one. Default: the latest here")
@autocomplete(call=open_calls)
async def withdraw(context: Context, call: str | None = None) -> Answer:
    return cards.withdrawn(await calls.withdraw(context, call), context.actor.user_id)


@presses.on(Press.ANSWER, CardKind.CALL)
@presses.on(Press.ANSWER_FORM, CardKind.CALL)
async def answer(
    context: Context,
    call_id: int,
    version: int = 0,
    character_id: int = 0,
    pool: str | None = None,
    character: str = "",
) -> Answer:
    character_id = presses.whole_number(character, "The character") or character_id
    result = await answering.answer(context, call_id, version, pool, character_id)
    if isinstance(result, StakesChanged):
        return cards.stakes_changed(result.view, pool)
    return (
        call_forms.answer(result, version) if isinstance(result, Question) else rolled.reply(result)
    )


@presses.on(Press.ADJUST, CardKind.CALL)
async def adjust(context: Context, call_id: int, version: int) -> Answer:
    return call_forms.answer(await answering.question(context, call_id), version)


@presses.on(Press.ADJUST_PAGE)
async def turn_page(context: Context, call_id: int, version: int, page: int) -> Answer:
    question = await answering.question(context, call_id)
    return Reply(update=call_forms.which_character(question, version, page))


@presses.on(Press.ADJUST_AS)
async def adjust_as(context: Context, call_id: int, version: int, character_id: int) -> Answer:
    question = await answering.question(context, call_id)
    return call_forms.answer_as(question.call, version, character_id, [])


@presses.on(Press.HELP, CardKind.CALL)
async def help_with(context: Context, call_id: int) -> Answer:
    return cards.helped(*await answering.help_with(context, call_id))


@presses.on(Press.EDIT_CALL, CardKind.CALL)
async def edit(context: Context, call_id: int) -> Answer:
    return call_forms.edit(*await calls.to_edit(context, call_id))


@presses.on(Press.CALL_FORM, CardKind.CALL)
async def edited(
    context: Context,
    call_id: int,
    version: int,
    difficulty: str = "",
    risk: str = "",
    consequence: str = "",
    price: str = "",
    pool: str = "",
    intent: str = "",
) -> Answer:
    stakes = options.stakes_from_form(difficulty, risk, consequence)
    form = Request(System.ACTION, pool, stakes, intent, price)
    return cards.edited(await calls.edit(context, call_id, version, form), context.actor.user_id)
