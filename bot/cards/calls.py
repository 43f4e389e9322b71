"""A call's card: the stakes first, and then the answers."""

from bot.cards import phrases, rolls
from bot.cards.markup import dotted, escape, heading, shortened, user
from bot.cards.model import (
    Button,
    Card,
    Edit,
    Field,
    Footnote,
    Form,
    Press,
    Reply,
    Style,
    Tone,
)
from bot.play.calls import Answered
from bot.play.views import CallView
from rules import CoreRoll, System, limits
from rules.house import DICE_PER_HELPER
from rules.stakes import STANDARD, Stakes
from rules.text import counted
from storage.records import Call, Roll


def card(view: CallView) -> Card:
    call = view.call
    is_roll = call.system is System.ROLL
    stakes = Stakes(call.stakes.difficulty or STANDARD) if is_roll else call.stakes
    whom = user(call.player_id) if call.player_id else "anyone"
    best_first = sorted(view.answers, key=_rank, reverse=True)
    waiting = not call.closed and not (call.player_id and view.answers)
    helpable = waiting and call.player_id and not is_roll
    lines = [
        f"{user(call.stamp.user_id)} calls on {whom}",
        heading(escape(call.intent or ("Roll" if is_roll else "Act"))),
        dotted(
            phrases.pool(call.pool) if call.pool else "A pool of your choice",
            phrases.stakes(stakes, call.price),
        ),
        phrases.helped_by(view.helpers),
        *shortened([f"**{phrases.roller(r)}**: {phrases.graded(r)}" for r in best_first], 600),
        Footnote(f"Each helper adds {counted(DICE_PER_HELPER, 'die', 'dice')}.")
        if helpable
        else None,
    ]
    # Roll stays after an answer: a void frees the turn, and an old card cannot always be edited.
    roll = Button("Roll", Press.ANSWER.id(call.id), Style.MAIN if waiting else Style.QUIET)
    buttons = [] if call.closed else [roll]
    if helpable:
        buttons.append(Button("Help", Press.HELP.id(call.id), Style.QUIET))
    return Card(lines, Tone.NEUTRAL, buttons, ping=call.player_id)


def _rank(roll: Roll) -> int:
    return roll.result.margin if isinstance(roll.result, CoreRoll) else roll.result.highest


def answered(result: Answered | Call) -> Reply | Form:
    if isinstance(result, Call):
        pool = Field("pool", "Your pool", "4, or dex + athletics", max_length=limits.POOL_TEXT)
        return Form("What do you roll?", Press.ANSWER_FORM.id(result.id), [pool])
    return Reply([rolls.card(result.view)], update=card(result.call))


def edits(view: CallView | None) -> list[Edit]:
    if view is None or view.call.message_id is None:
        return []
    return [Edit(view.call.stamp.channel_id, view.call.message_id, card(view))]
