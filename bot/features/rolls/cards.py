"""The card of a roll, or of several that were made at once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.features.rolls.play import TEAMWORK, Rolled
from bot.features.rolls.views import Opposed, RollView
from bot.features.roster.cards import arrival_notes, arrival_remark
from bot.request.visibility import SeenRoll
from bot.ui import faces, phrases
from bot.ui.markup import clip, dotted, escape, heading, linked, listed
from bot.ui.model import Button, Card, Field, Footnote, Form, Line, Reply, Style, Tone
from bot.ui.presses import Press
from rules import Action, CoreRoll, Outcome, Pool, limits, push_odds
from rules.core_roll import PUSH_DICE
from rules.odds import percent
from rules.text import counted

PUSH_LABEL = f"Spend 1 Willpower: +{PUSH_DICE} dice"
_LONGEST_POOL = 1200  # a footer holds 2,048 characters


def roll_reply(rolled: Rolled) -> Reply:
    return Reply([roll_card(rolled), *arrival_notes(rolled.arrival)])


def roll_card(rolled: Rolled) -> Card:
    views, roll = rolled.views, rolled.views[0].roll
    several = len(views) > 1
    number = roll.tag if roll.game_id and not several else None
    pool = clip(phrases.pool(roll.pool), _LONGEST_POOL) + (" each" if several else "")
    lines = [
        *(_several_rolls(views) if several else _one_roll(views[0])),
        arrival_remark(rolled.arrival),
        _secrecy(roll) if views[0].private else None,
        Footnote(dotted(number, pool)),
    ]
    tone = _tone_of_several(views) if several else tone_of(roll)
    return Card(lines, tone, list(_buttons(views)), private=views[0].private, ref=views[0].card)


def _secrecy(roll: SeenRoll) -> Footnote:
    if roll.owner_id:
        return Footnote("This check is hidden from the player. Storytellers can find it in /log.")
    return Footnote("This roll is secret. You and the Storytellers can find it in /log.")


def next_push(roll: SeenRoll) -> int:
    return len(roll.result.pushes) + 1 if isinstance(roll.result, CoreRoll) else 0


def _buttons(views: Sequence[RollView]) -> Iterator[Button]:
    first, alone = views[0].roll, len(views) == 1
    if pushable := [view.roll for view in views if view.can_push]:
        # It stands out only when it is likely to be wanted.
        style = Style.MAIN if any(tone_of(r) is Tone.BAD for r in pushable) else Style.QUIET
        press = (
            Press.PUSH.id(first.id, next_push(first)) if alone else Press.PUSH_WHICH.id(first.id)
        )
        yield Button(PUSH_LABEL, press, style)
    if any(view.offers_talent for view in views):
        if alone and len(first.openings) == 1:
            yield Button(first.openings[0].talent.name, Press.TALENT.id(first.id, 1))
        else:
            yield Button("Use a Talent", Press.TALENT_WHICH.id(first.id))
    if any(view.offers_price for view in views):
        yield Button("Take the price", Press.PRICE.id(first.id), Style.QUIET)
    if first.game_id is None and any(view.roll.points and view.can_start_game for view in views):
        yield Button("I'm the Storyteller", Press.BANK_ROLL.id(first.id), Style.QUIET)


_TONES = {
    Outcome.FAILURE: Tone.BAD,
    Outcome.BARE: Tone.MIXED,
    Outcome.COMFORTABLE: Tone.GOOD,
    Outcome.EXCEPTIONAL: Tone.GREAT,
}


def tone_of(roll: SeenRoll) -> Tone:
    result = roll.result
    if roll.voided:
        return Tone.MUTED
    if isinstance(result, CoreRoll):
        return _TONES[result.outcome]
    if result.band == roll.rules.bands[0]:
        return Tone.BAD
    return Tone.MIXED if result.band.costly else Tone.GOOD


def _outcome(roll: SeenRoll) -> str:
    return f"Void (was {escape(roll.outcome)})" if roll.voided else escape(roll.outcome)


def _one_roll(view: RollView) -> Iterator[Line]:
    """All but the small print that every roll's card ends with."""
    roll, result = view.roll, view.roll.result
    yield phrases.headline(roll)
    yield heading(_outcome(roll))
    yield faces.dice_line(result)
    yield from _core_roll(view, result) if isinstance(result, CoreRoll) else _action(view, result)
    yield phrases.helped_by(view.helpers)
    yield _adjustments(view)
    if roll.amended:
        yield Footnote("A Storyteller has amended the stakes of this roll.")


def _core_roll(view: RollView, result: CoreRoll) -> Iterator[Line]:
    roll = view.roll
    successes = counted(result.successes, "success", "successes")
    yield f"{successes} against difficulty {result.difficulty}: {phrases.margin(result)}"
    if view.opposed:
        yield against_line(view.opposed)
    if len(result.pushes) > roll.declared:
        seen = replace(result, pushes=result.pushes[: int(roll.declared)]).outcome
        yield "Pushed, to the same outcome" if seen is result.outcome else f"Pushed from {seen}"
    elif roll.declared:
        yield "Willpower was spent before the roll"
    if roll.voided:
        return
    if roll.complications:
        yield f"**{counted(roll.complications, 'complication')}**"
    yield from _willpower(roll)
    if view.can_push and (odds := push_odds(result)):
        better, chance = odds
        aim = "succeed" if better is Outcome.BARE else f"make it {better.name.lower()}"
        figure = percent(chance, 1)
        hope = f"A push has {'an' if figure.startswith('8') else 'a'} {figure}% chance to {aim}."
        yield hope if result.outcome is Outcome.FAILURE else Footnote(hope)
    if result.outcome is Outcome.FAILURE:
        yield Footnote("Storyteller's call: it works at a real cost, or fails with consequences.")
    if result.pushes and view.shows_sheet and roll.balances.willpower is None:
        lacking = "Composure and Resolve on the sheet" if roll.character_id else "a character"
        yield Footnote(f"Willpower is counted only when you have {lacking}.")


def _willpower(roll: SeenRoll) -> Iterator[Line]:
    """As it was then."""
    left, maximum = roll.balances.willpower, roll.balances.max_willpower
    if left is not None and maximum:
        yield phrases.willpower_track(left, maximum)
        if not left:
            yield Footnote("No Willpower is left, and it shows in the character.")


def _action(view: RollView, result: Action) -> Iterator[Line]:
    roll = view.roll
    yield f"Highest die {result.highest}"
    yield from _strain_or_cap(view, result)
    if stakes := phrases.stakes(roll.stakes):
        yield Footnote(f"{stakes}.")
    follows = [] if roll.voided else list(_what_follows(view, result))
    if sum(isinstance(line, str) for line in follows) > 2:
        yield ""  # or the card would be one wall of lines
    yield from follows


def _what_follows(view: RollView, result: Action) -> Iterator[Line]:
    roll = view.roll
    yield _price(roll, applies=roll.price_applies)
    if roll.price_taken:
        yield Footnote("The price has been taken, as a Condition.")
    yield from high_match_lines(roll, result)
    for match in result.low_matches:
        yield f"Low match: {phrases.match(match)}"
    yield from _points(view, roll.points)


def _strain_or_cap(view: RollView, result: Action) -> Iterator[Line]:
    if result.strained:
        size = str(result.pool) if view.shows_sheet else "less than one die"
        yield f"Under strain: the pool came to {size}, so one die was rolled"
    if result.capped:
        size = f" of {result.pool}" if view.shows_sheet else ""
        yield Footnote(f"The pool{size} was capped at {counted(len(result.faces), 'die', 'dice')}.")


def _price(roll: SeenRoll, *, applies: bool) -> Line:
    consequence = roll.stakes.consequence
    stated = roll.price or (f"a {consequence} consequence" if consequence else None)
    if stated is None:
        return None
    if applies:
        return f"**The price applies:** {escape(stated)}"
    if any(band.costly for band in roll.rules.bands):
        return Footnote(f"The price is avoided: {stated}.")
    return f"The price, if the table applies it: {escape(stated)}"


def high_match_lines(roll: SeenRoll, result: Action) -> Iterator[str]:
    for match in result.high_matches:
        yield f"High match: {phrases.match(match)}, {match.quality.label}"
    if used := roll.used_opening:
        yield f"Talent used: {phrases.opening(used)}"


def _points(view: RollView, earned: int) -> Iterator[Line]:
    if not earned:
        return
    roll, gain = view.roll, f"**Storyteller gains {counted(earned, 'point')}.**"
    if roll.game_id is None:
        yield f"{gain} It is not banked, because no game is linked here."
        if not view.can_start_game:
            yield Footnote("A bank needs a game, on a server that has added Tenfold.")
    else:
        yield gain if roll.balances.bank is None else f"{gain} Bank: {roll.balances.bank}"


def _adjustments(view: RollView) -> Line:
    """How the pool differs from the one that was called for."""
    roll, called = view.roll, view.roll.called_pool
    if called is None:
        return None
    own = [
        t for t in roll.pool.terms if not t.condition and (t.reason != TEAMWORK or not view.helpers)
    ]
    added = [term for term in own if not called.holds(term)]
    dropped = [term for term in called.terms if not Pool(tuple(own)).holds(term)]
    changes = [
        f"{verb} {listed([str(Pool((term,))) for term in terms])}"
        for verb, terms in (("added", added), ("left out", dropped))
        if terms
    ]
    return f"Adjusted: {escape(clip('; '.join(changes), 300))}" if changes else None


def _tone_of_several(views: Sequence[RollView]) -> Tone:
    tones = {tone_of(view.roll) for view in views}
    return tones.pop() if len(tones) == 1 else Tone.NEUTRAL


def _several_rolls(views: Sequence[RollView]) -> Iterator[Line]:
    first, standing = views[0].roll, [view.roll for view in views if not view.roll.voided]
    # An amendment changes one roll, so the others say what they all began with.
    usual = next((view for view in views if not view.roll.amended), None)
    yield phrases.headline(first)
    yield heading(_summary(standing))
    for view in views:
        yield _graded(view.roll)
        yield faces.dice_line(view.roll.result)
    if usual and usual.opposed:
        yield against_line(usual.opposed)
    elif usual:
        yield phrases.stakes_of(usual.roll) or None
    if isinstance(first.result, Action):
        yield from _strain_or_cap(views[0], first.result)
        yield _price(first, applies=any(roll.price_applies for roll in standing))
    if complications := sum(roll.complications for roll in standing):
        yield f"**{counted(complications, 'complication')}**"
    yield from _willpower(first)
    yield from _points(views[0], sum(roll.points for roll in standing))


def _summary(standing: Sequence[SeenRoll]) -> str:
    if not standing:
        return "All void"
    if isinstance(standing[0].result, CoreRoll):
        successes = sum(roll.outcome != Outcome.FAILURE for roll in standing)
        return f"{successes} of {len(standing)} {'succeeds' if successes == 1 else 'succeed'}"
    outcomes = Counter(roll.outcome for roll in standing).most_common()
    return ", ".join(f"{number} × {escape(outcome)}" for outcome, number in outcomes)


def _graded(roll: SeenRoll) -> str:
    result, grade = roll.result, f"`{roll.tag}` **{_outcome(roll)}**"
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


def which_roll(found: Sequence[SeenRoll]) -> list[Field]:
    """What a form must ask first, when its card holds several rolls."""
    choices = {str(roll.id): phrases.roll_label(roll) for roll in found}
    return [Field("roll", "Which roll?", choices=choices)] if found[0].batch_id else []


def oppose_form(found: Sequence[SeenRoll]) -> Form:
    pool = Field("pool", "Your pool", "5, or dex + athletics", max_length=limits.POOL_TEXT)
    return Form("Oppose roll", Press.OPPOSE_FORM.id(found[0].id), [*which_roll(found), pool])


def against_line(opposed: Opposed) -> str:
    other = opposed.roll
    which = linked(f"roll {other.tag}" if other.game_id else "roll", opposed.link)
    if other.voided:
        state = "which has since been voided"
    elif opposed.result.successes:
        state = f"which has {counted(opposed.result.successes, 'success', 'successes')}"
    else:
        state = "which has no successes and has failed by itself"
    return f"Against **{phrases.roller(other)}**'s {which}, {state}"
