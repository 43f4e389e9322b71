"""`/roll`, `/action`, and the buttons on their cards."""

from discord.app_commands import autocomplete, choices, describe

from bot.cards import pushes, rolls
from bot.cards.model import Answer, Press
from bot.commands import options, presses
from bot.commands.options import ConsequenceOption, RiskOption, hints
from bot.commands.wiring import ANYWHERE, answers, command
from bot.play import bank, pushing, rolling
from bot.play.context import Context
from bot.play.rolling import Request
from rules import Stakes, System


@command(ANYWHERE, "Core Roll: count successes")
@describe(
    **hints("difficulty", "intent", "character", "secret"),
    pool="Dice or traits: 6, or dex + firearms - 1 rain vs 2 # Take the shot",
    willpower="Spend 1 Willpower for 3 more dice, before seeing the roll",
)
@choices(difficulty=options.DIFFICULTY_CHOICES)
@autocomplete(pool=options.pools(System.ROLL), character=options.rollers)
@answers
async def roll(
    context: Context,
    pool: str,
    difficulty: int | None = None,
    intent: str | None = None,
    character: str | None = None,
    willpower: bool = False,
    secret: bool = False,
) -> Answer:
    request = Request(
        System.ROLL, pool, Stakes(difficulty), intent, None, character, willpower, secret
    )
    return rolls.card(await rolling.roll(context, request))


@command(ANYWHERE, "Core Resolution: read the highest die")
@describe(
    **hints("risk", "consequence", "intent", "price", "character", "secret"),
    pool="Dice or traits: 4, or 3 + 1 rope vs dire serious # Cross the ford",
)
@autocomplete(pool=options.pools(System.ACTION), character=options.rollers)
@answers
async def action(
    context: Context,
    pool: str,
    risk: RiskOption | None = None,
    consequence: ConsequenceOption | None = None,
    intent: str | None = None,
    price: str | None = None,
    character: str | None = None,
    secret: bool = False,
) -> Answer:
    stakes = Stakes(None, risk, consequence)
    request = Request(System.ACTION, pool, stakes, intent, price, character, secret=secret)
    return rolls.card(await rolling.roll(context, request))


@presses.on(Press.PUSH)
async def push(context: Context, roll_id: int, number: int) -> Answer:
    return pushes.pushed(await pushing.push(context, roll_id, number), on_its_card=True)


@presses.on(Press.LOG_PUSH)
async def push_from_log(context: Context, roll_id: int, number: int) -> Answer:
    return pushes.pushed(await pushing.push(context, roll_id, number), on_its_card=False)


@presses.on(Press.BANK_ROLL)
async def bank_roll(context: Context, roll_id: int) -> Answer:
    view, started = await bank.bank_roll(context, roll_id)
    return pushes.banked(view, context.actor.user_id, started=started)
