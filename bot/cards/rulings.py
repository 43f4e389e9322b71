"""Voids, amendments and complications. Each is a new message: old cards may be out of reach."""

from bot.cards import calls, phrases, rolls
from bot.cards.markup import dotted, escape, heading
from bot.cards.model import Card, Edit, Field, Form, Line, Press, Reply, Tone
from bot.play.rulings import Ruled
from rules import Consequence, Risk, System, limits
from rules.house import HIGHEST_DIFFICULTY
from rules.text import counted
from storage.records import Roll


def _announced(ruled: Ruled, lines: list[Line], tone: Tone) -> Reply:
    roll = ruled.view.roll
    edits = calls.edits(ruled.call)
    if roll.message_id and not roll.secret:
        edits.append(Edit(roll.stamp.channel_id, roll.message_id, rolls.card(ruled.view)))
    return Reply([Card(lines, tone, private=roll.secret)], edits=edits)


def voided(ruled: Ruled) -> Reply:
    game, payer = ruled.view.game, ruled.view.payer
    lines: list[Line] = [
        phrases.headline(ruled.after),
        heading(f"Roll #{ruled.after.id} is void"),
        f"It was: {phrases.graded(ruled.after)}",
        f"Reason: {escape(ruled.text)}" if ruled.text else None,
    ]
    if game and ruled.points_taken:
        lines.append(f"{counted(ruled.points_taken, 'point')} taken back. Bank: {game.bank}")
    if payer and ruled.refunded:
        lines.append(f"{ruled.refunded} refunded. {phrases.willpower(payer)}")
    if ruled.before.open_complications:
        lines.append(f"{counted(ruled.before.open_complications, 'complication')} closed")
    return _announced(ruled, lines, Tone.MUTED)


def amended(ruled: Ruled) -> Reply:
    def state(roll: Roll) -> str:
        return dotted(phrases.graded(roll), phrases.stakes(roll.stakes, None))

    lines: list[Line] = [
        phrases.headline(ruled.after),
        heading(f"Roll #{ruled.after.id} is amended"),
        f"Now: **{state(ruled.after)}**",
        f"Was: {state(ruled.before)}",
    ]
    return _announced(ruled, lines, rolls.tone(ruled.after))


def complication(ruled: Ruled) -> Card:
    roll = ruled.after
    source = f"From a 1 that {phrases.roller(roll)} rolled in #{roll.id}"
    left = f"{roll.open_complications} more on that roll" if roll.open_complications else None
    lines = [heading("Complication"), escape(ruled.text or ""), dotted(source, left)]
    return Card(lines, Tone.PRESSURE, private=roll.secret)


def void_form(roll: Roll) -> Form:
    reason = Field("reason", "Reason", required=False, max_length=limits.NOTE)
    return Form(f"Void roll #{roll.id}", Press.VOID_FORM.id(roll.id), [reason])


def amend_form(roll: Roll) -> Form:
    stakes = roll.stakes
    if roll.system is System.ROLL:
        numbers = [str(n) for n in range(1, HIGHEST_DIFFICULTY + 1)]
        fields = [Field("difficulty", "Difficulty", value=str(stakes.difficulty), choices=numbers)]
    else:
        fields = [
            Field("risk", "Risk", value=stakes.risk, required=False, choices=list(Risk)),
            Field(
                "consequence",
                "Consequence",
                value=stakes.consequence,
                required=False,
                choices=list(Consequence),
            ),
        ]
    return Form(f"Amend roll #{roll.id}", Press.AMEND_FORM.id(roll.id), fields)
