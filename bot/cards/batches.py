"""The one compact card of several rolls that were made at once."""

from collections import Counter
from collections.abc import Iterator, Sequence

from bot.cards import faces, phrases, rolls
from bot.cards.markup import dotted, escape, heading
from bot.cards.model import Line, Tone
from bot.play.views import RollView
from rules import Action, CoreRoll, Outcome
from rules.text import counted
from storage.records import Roll


def tone(views: Sequence[RollView]) -> Tone:
    tones = {rolls.tone(view.roll) for view in views}
    return tones.pop() if len(tones) == 1 else Tone.NEUTRAL


def lines(views: Sequence[RollView]) -> Iterator[Line]:
    first, standing = views[0].roll, [view.roll for view in views if not view.roll.voided]
    # An amendment changes one roll, so the others say what they all began with.
    usual = next((view for view in views if not view.roll.amended), None)
    yield phrases.headline(first)
    yield heading(_summary(standing))
    for view in views:
        yield _graded(view.roll)
        yield faces.dice_line(view.roll.result)
    if usual and usual.opposed:
        yield phrases.against(usual.opposed)
    elif usual:
        yield phrases.stakes_of(usual.roll) or None
    if isinstance(first.result, Action):
        yield from rolls.strain_or_cap(first, first.result)
        yield rolls.price(first, applies=any(roll.price_applies for roll in standing))
    if complications := sum(roll.complications for roll in standing):
        yield f"**{counted(complications, 'complication')}**"
    yield from rolls.willpower(first)
    yield from rolls.points(views[0], sum(roll.points for roll in standing))


def _summary(standing: Sequence[Roll]) -> str:
    if not standing:
        return "All void"
    if isinstance(standing[0].result, CoreRoll):
        successes = sum(roll.outcome != Outcome.FAILURE for roll in standing)
        return f"{successes} of {len(standing)} {'succeeds' if successes == 1 else 'succeed'}"
    outcomes = Counter(roll.outcome for roll in standing).most_common()
    return ", ".join(f"{number} × {escape(outcome)}" for outcome, number in outcomes)


def _graded(roll: Roll) -> str:
    result, grade = roll.result, f"`#{roll.id}` **{rolls.outcome(roll)}**"
    amended = f"amended to {phrases.stakes_of(roll).lower()}" if roll.amended else None
    if roll.voided:
        return grade
    if isinstance(result, CoreRoll):
        return dotted(f"{grade}, {phrases.margin(result)}", amended)
    best, used = result.high_matches[:1], roll.used_opening
    return dotted(
        grade,
        *(f"High match: {phrases.match(match)}, {match.quality.label}" for match in best),
        f"used {escape(used.talent.name)}" if used else None,
        "price taken" if roll.price_taken else None,
        amended,
    )
