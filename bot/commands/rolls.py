"""`/roll`, `/action`, Oppose roll, and pushing."""

import discord
from discord.app_commands import autocomplete, choices, describe

from bot.cards import pushes, rolled
from bot.cards.model import Answer
from bot.cards.presses import Press
from bot.commands import options, presses
from bot.commands.options import ConsequenceOption, RiskOption, Times, hints
from bot.commands.wiring import ANYWHERE, command, message_menu
from bot.play import bank, pushing, rolling
from bot.play.context import Context
from bot.play.rolling import OPTIONS, Request
from rules import Stakes, System
from storage.message_links import CardKind


@command(ANYWHERE, "Core Roll: roll d10s and count successes")
@describe(
    **hints("difficulty", "intent", "character", "secret", "against", "times"),
    pool="Dice or traits, such as: 6, or: dex + firearms - 1 rain vs 2 # Take the shot",
    willpower="Spend 1 Willpower for 3 more dice, before you see the roll",
)
@choices(difficulty=options.DIFFICULTY_CHOICES)
@autocomplete(
    pool=options.pools(System.ROLL), character=options.rollers, against=options.rolls_to_oppose
)
async def roll(
    context: Context,
    pool: str,
    difficulty: int | None = None,
    intent: str | None = None,
    character: str | None = None,
    willpower: bool = False,
    secret: bool = False,
    against: str | None = None,
    times: Times | None = None,
) -> Answer:
    request = Request(
        System.ROLL,
        pool,
        Stakes(difficulty),
        intent,
        character=character,
        willpower=willpower,
        secret=secret,
        against=against,
        times=times or 1,
        options=OPTIONS[System.ROLL],
    )
    return rolled.reply(await rolling.roll(context, request))


@command(ANYWHERE, "Core Resolution: roll d10s and read the highest")
@describe(
    **hints("risk", "consequence", "intent", "price", "character", "secret", "times"),
    pool="Dice or traits, such as: 4, or: 3 + 1 rope vs dire serious # Cross the ford",
)
@autocomplete(pool=options.pools(System.ACTION), character=options.rollers)
async def action(
    context: Context,
    pool: str,
    risk: RiskOption | None = None,
    consequence: ConsequenceOption | None = None,
    intent: str | None = None,
    price: str | None = None,
    character: str | None = None,
    secret: bool = False,
    times: Times | None = None,
) -> Answer:
    request = Request(
        System.ACTION,
        pool,
        Stakes(None, risk, consequence),
        intent,
        price,
        character,
        secret=secret,
        times=times or 1,
        options=OPTIONS[System.ACTION],
    )
    return rolled.reply(await rolling.roll(context, request))


@message_menu(ANYWHERE, "Oppose roll")
async def oppose(context: Context, message: discord.Message) -> Answer:
    return pushes.oppose_form(await rolling.to_oppose(context, message.id))


@presses.on(Press.OPPOSE_FORM)
async def opposed(context: Context, roll_id: int, pool: str = "", roll: str = "") -> Answer:
    request = Request(System.ROLL, pool, against=roll or str(roll_id))
    return rolled.reply(await rolling.roll(context, request))


@presses.on(Press.PUSH, CardKind.ROLL)
async def push(context: Context, roll_id: int, number: int) -> Answer:
    return pushes.on_its_card(await pushing.push(context, roll_id, number))


@presses.on(Press.LOG_PUSH)
async def push_from_log(context: Context, roll_id: int, number: int) -> Answer:
    return pushes.from_the_log(await pushing.push(context, roll_id, number))


@presses.on(Press.PUSH_WHICH, CardKind.ROLL)
async def push_which(context: Context, roll_id: int) -> Answer:
    return pushes.which_to_push(await pushing.pushable_on_card(context, roll_id))


@presses.on(Press.PUSH_CHOICE)
async def push_chosen(context: Context, roll_id: int, number: int) -> Answer:
    return pushes.from_a_choice(await pushing.push(context, roll_id, number))


@presses.on(Press.BANK_ROLL, CardKind.ROLL)
async def bank_roll(context: Context, roll_id: int) -> Answer:
    return pushes.banked(await bank.bank_roll(context, roll_id), context.actor.user_id)
