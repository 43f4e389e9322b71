"""The card of a roll, in either system."""

from collections.abc import Iterator
from dataclasses import replace

from bot.cards import faces, phrases
from bot.cards.markup import dotted, escape, heading, shortened
from bot.cards.model import Button, Card, Footnote, Line, Press, Style, Tone
from bot.play.views import RollView
from rules import Action, CoreRoll, Match, Outcome, Row, openings, push_odds
from rules.core_roll import PUSH_DICE
from rules.odds import percent
from rules.text import counted
from storage.records import Roll

PUSH_LABEL = f"Spend 1 Willpower: +{PUSH_DICE} dice"

_TONES = {
    Outcome.FAILURE: Tone.BAD,
    Outcome.BARE: Tone.MIXED,
    Outcome.COMFORTABLE: Tone.GOOD,
    Outcome.EXCEPTIONAL: Tone.GREAT,
}


def card(view: RollView) -> Card:
    roll, result = view.roll, view.roll.result
    body = _core_roll(view, result) if isinstance(result, CoreRoll) else _action(view, result)
    outcome = f"Void (was {escape(roll.outcome)})" if roll.voided else escape(roll.outcome)
    remarks = dotted(
        "Amended by a Storyteller" if roll.amended else None,
        "NPC: no points or complications" if roll.npc else None,
        "Secret: you and the Storytellers can find it in /log" if roll.secret else None,
    )
    lines = [
        phrases.headline(roll),
        heading(outcome),
        *body,
        phrases.helped_by(view.helpers),
        Footnote(remarks) if remarks else None,
    ]
    return Card(lines, tone(roll), list(_buttons(view)), private=roll.secret, roll_id=roll.id)


def tone(roll: Roll) -> Tone:
    result = roll.result
    if roll.voided:
        return Tone.MUTED
    if isinstance(result, CoreRoll):
        return _TONES[result.outcome]
    if result.band == roll.rules.bands[0]:
        return Tone.BAD
    return Tone.MIXED if result.band.costly else Tone.GOOD


def next_push(roll: Roll) -> int:
    return len(roll.result.pushes) + 1 if isinstance(roll.result, CoreRoll) else 0


def _buttons(view: RollView) -> Iterator[Button]:
    roll = view.roll
    if not view.push_barred:
        # It stands out only when it is likely to be wanted.
        style = Style.MAIN if tone(roll) is Tone.BAD else Style.QUIET
        yield Button(PUSH_LABEL, Press.PUSH.id(roll.id, next_push(roll)), style)
    if roll.points and view.game is None and view.can_start_game:
        yield Button("I'm the Storyteller", Press.BANK_ROLL.id(roll.id), Style.QUIET)


def _core_roll(view: RollView, result: CoreRoll) -> Iterator[Line]:
    roll, pushable = view.roll, not view.push_barred
    successes = counted(result.successes, "success", "successes")
    reading = f"{successes} against difficulty {result.difficulty}: {phrases.margin(result)}"
    if len(result.pushes) > roll.declared:
        first_seen = replace(result, pushes=result.pushes[: int(roll.declared)])
        reading += f". Pushed from {first_seen.outcome}"
    elif roll.declared:
        reading += ". Willpower spent before the roll"
    yield reading
    yield faces.dice_line(result)
    if roll.voided:
        return
    if roll.complications:
        yield counted(roll.complications, "complication")
    if view.payer:
        yield phrases.willpower_track(view.payer)
    if pushable and (odds := push_odds(result)):
        outcome, chance = odds
        aim = "succeed" if outcome is Outcome.BARE else f"make it {outcome.name.lower()}"
        figure = percent(chance, 1)
        yield f"A push has {'an' if figure.startswith('8') else 'a'} {figure}% chance to {aim}"
    if result.outcome is Outcome.FAILURE:
        yield Footnote("Storyteller's call: it works at a real cost, or fails with consequences.")
    if view.payer and not view.payer.willpower:
        yield Footnote("No Willpower left to spend, and it shows in the character.")
    if not view.payer and (pushable or result.pushes):
        lacking = "Composure and Resolve" if view.character else "a /character"
        yield Footnote(f"Willpower is not tracked without {lacking}.")


def _action(view: RollView, result: Action) -> Iterator[Line]:
    roll = view.roll
    stakes = phrases.stakes(roll.stakes, roll.price)
    has_stars = any(band.costly for band in roll.rules.bands)  # without any, the table decides
    avoided = has_stars and not result.band.costly and (roll.price or roll.stakes.consequence)
    yield dotted(f"Highest die {result.highest}", stakes + (" (avoided)" if avoided else ""))
    yield faces.dice_line(result)
    if result.strained:
        yield f"Under strain: the pool came to {result.pool}, so one die was rolled"
    if result.capped:
        yield f"Pool of {result.pool} capped at {counted(roll.rules.pool_cap, 'die', 'dice')}"
    if roll.voided:
        return
    yield from matches(roll, result)
    if roll.points:
        gain = f"Storyteller gains {counted(roll.points, 'point')}"
        if view.game:
            yield f"{gain}. Bank: {view.game.bank}"
        else:
            yield f"{gain}, not banked: no game is linked here"
            yield Footnote("/game start opens a bank, on a server that has added Tenfold.")


def matches(roll: Roll, result: Action) -> Iterator[str]:
    for match in result.high_matches:
        yield f"High match: {_match(match)}, {match.quality.label}"
    available = [
        f"{escape(opening.talent.name)} ({opening.row.label} row, {opening.quality.label})"
        for opening in openings(roll.talents, result.high_matches)
    ]
    if available:
        label = "Talents" if len(available) > 1 else "Talent"
        yield f"{label} available: {', '.join(shortened(available, 450))}"
    for match in result.low_matches:
        yield f"Low match: {_match(match)}"


def _match(match: Match) -> str:
    if match.row is Row.FOUR:
        return f"{'four' if match.size == Row.FOUR else match.size} {match.face}s"
    return f"{match.row.label.lower()} of {match.face}s"
