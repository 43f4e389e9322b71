"""What a Storyteller does to a roll: void it, amend it, or bring in one of its complications."""

import re
from dataclasses import dataclass, replace

from bot.play import views, visibility
from bot.play.context import Context, Scope, not_storyteller
from bot.play.views import CallView, RollView
from rules import Refusal, Stakes, System
from rules.text import checked_note, keyboard_forms
from storage import ledgers, rolls, rulings
from storage.records import Cause, Entry, Roll, Ruling, RulingKind
from storage.rolls import Search

# `12`, `#12`, or a suggestion's label, which starts that way.
_ROLL_NUMBER = re.compile(r"#?(\d{1,18})(?: ·.*)?")
_MESSAGE_LINK = re.compile(r"https://\S*/channels/\d+/\d+/(\d{1,19})")


@dataclass(frozen=True)
class Ruled:
    before: Roll
    after: Roll
    """Both as they may be shown here."""
    view: RollView
    """The whole roll, for its own card."""
    call: CallView | None
    text: str | None = None
    points_taken: int = 0
    refunded: int = 0


async def void(context: Context, which: str | None, reason: str | None) -> Ruled:
    reason = checked_note(reason, "A reason")
    async with context.write() as scope:
        tx, roll = scope.tx, await _target(scope, which)
        view = await views.of_roll(scope, await rolls.void(tx, roll))
        reversal = Entry(roll.game_id, scope.actor.stamp, 0, Cause.VOID, reason, roll.id)
        points, refund = await ledgers.banked_for(tx, roll.id), 0
        if view.game:
            game = await ledgers.move_bank(tx, view.game, replace(reversal, amount=-points))
            view = replace(view, game=game)
        if payer := view.payer:
            refund = min(await ledgers.paid_for(tx, roll.id), payer.max_willpower - payer.willpower)
            payer = await ledgers.move_willpower(tx, payer, replace(reversal, amount=refund))
            view = replace(view, character=payer)
        ruled = await _record(scope, roll, view, RulingKind.VOID, reason)
        return replace(ruled, points_taken=points, refunded=refund)


async def amend(context: Context, which: str | None, stated: Stakes) -> Ruled:
    if stated == Stakes():
        raise Refusal(
            "Say what changes: the difficulty, the risk or the consequence.",
            "/fix amend difficulty:2",
        )
    async with context.write() as scope:
        roll = await _target(scope, which)
        if not stated.suits(roll.system):
            is_core_roll = roll.system is System.ROLL
            has = "a difficulty" if is_core_roll else "a risk and a consequence"
            example = "difficulty:2" if is_core_roll else "risk:dire"
            raise Refusal(
                f"A roll made with /{roll.system} has only {has}.", f"/fix amend {example}"
            )
        stakes = Stakes(
            stated.difficulty or roll.stakes.difficulty,
            stated.risk or roll.stakes.risk,
            stated.consequence or roll.stakes.consequence,
        )
        if stakes == roll.stakes:
            raise Refusal("The roll has those stakes already.")
        view = await views.of_roll(scope, await rolls.amend(scope.tx, roll, stakes))
        change = f"from {str(roll.stakes) or 'unstated'} to {stakes}"
        return await _record(scope, roll, view, RulingKind.AMEND, change)


async def use_complication(context: Context, which: str | None, text: str) -> Ruled:
    what = checked_note(text, "A complication")
    if what is None:
        raise Refusal("Say what happens.", "/complication use text:The gun jams")
    async with context.write() as scope:
        roll = await _target(scope, which, with_complications=True)
        if not roll.open_complications:
            raise Refusal("That roll has no complication left to use.", "/complication list")
        used = await rolls.set_complications(scope.tx, roll, roll.open_complications - 1)
        view = await views.of_roll(scope, used)
        return await _record(scope, roll, view, RulingKind.COMPLICATION, what)


async def shown_by(context: Context, message_id: int) -> Roll:
    """The roll on a message, if the actor may correct it."""
    async with context.read() as scope:
        return await _checked(scope, await _on_message(scope, message_id))


async def _record(
    scope: Scope, before: Roll, view: RollView, kind: RulingKind, text: str | None
) -> Ruled:
    await rulings.add(scope.tx, Ruling(before.id, scope.actor.stamp, kind, text))
    return Ruled(
        await visibility.roll_as_seen(scope, before, private=before.secret),
        await visibility.roll_as_seen(scope, view.roll, private=before.secret),
        view,
        await views.of_call_behind(scope, before),
        text,
    )


async def _target(scope: Scope, which: str | None, *, with_complications: bool = False) -> Roll:
    if which is None:
        here = Search(
            game_id=scope.own_game_here().id,
            channel_id=scope.actor.channel_id,
            with_complications=with_complications,
        )
        # A voided roll is not skipped: a repeated command must not reach the one before it.
        latest = await rolls.latest(scope.tx, here, 1)
        if not latest:
            what = "open complication" if with_complications else "roll"
            raise Refusal(f"There is no public {what} here. Choose one with the roll option.")
        return await _checked(scope, latest[0])
    text = keyboard_forms(which).strip()
    if number := _ROLL_NUMBER.fullmatch(text):
        return await _checked(scope, await rolls.get(scope.tx, int(number[1])))
    if (link := _MESSAGE_LINK.fullmatch(text)) and int(link[1]) < 2**63:
        return await _checked(scope, await _on_message(scope, int(link[1])))
    raise Refusal("Choose a roll from the suggestions, or give its number from /log.", "roll:12")


async def _on_message(scope: Scope, message_id: int) -> Roll | None:
    if roll_id := scope.services.message_links.roll_shown_by(scope.actor.server_id, message_id):
        return await rolls.get(scope.tx, roll_id)
    found = await rolls.latest(scope.tx, Search(message_id=message_id, secrets=True), 1)
    return found[0] if found else None


async def _checked(scope: Scope, roll: Roll | None) -> Roll:
    """Rights come from the roll's own game, wherever the command was typed."""
    unknown = Refusal("That is no roll, or no roll's card, in a game that you run.", "/log")
    if roll is None or roll.server_id != scope.actor.server_id:
        raise unknown
    game = await scope.game(roll.game_id)
    if game is None or not await scope.runs(game.id):
        raise unknown if game is None or roll.secret else not_storyteller(game)
    if game.ended_at:
        raise Refusal(f"{game.name} has ended, and its records stay as they are.")
    if roll.voided:
        raise Refusal("That roll has been voided already. Choose another with the roll option.")
    return roll
