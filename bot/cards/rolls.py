"""The lines of one roll's card: who and what for, the outcome, the dice, and what follows."""

from collections.abc import Iterator
from dataclasses import replace

from bot.cards import faces, phrases
from bot.cards.markup import clip, escape, heading, listed
from bot.cards.model import Footnote, Line, Tone
from bot.play.answering import TEAMWORK
from bot.play.views import RollView
from rules import Action, CoreRoll, Outcome, Pool, Term, push_odds
from rules.odds import percent
from rules.text import counted
from storage.records import Roll

_TONES = {
    Outcome.FAILURE: Tone.BAD,
    Outcome.BARE: Tone.MIXED,
    Outcome.COMFORTABLE: Tone.GOOD,
    Outcome.EXCEPTIONAL: Tone.GREAT,
}


def tone(roll: Roll) -> Tone:
    result = roll.result
    if roll.voided:
        return Tone.MUTED
    if isinstance(result, CoreRoll):
        return _TONES[result.outcome]
    if result.band == roll.rules.bands[0]:
        return Tone.BAD
    return Tone.MIXED if result.band.costly else Tone.GOOD


def outcome(roll: Roll) -> str:
    return f"Void (was {escape(roll.outcome)})" if roll.voided else escape(roll.outcome)


def lines(view: RollView) -> Iterator[Line]:
    """All but the small print that every roll's card ends with."""
    roll, result = view.roll, view.roll.result
    yield phrases.headline(roll)
    yield heading(outcome(roll))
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
        yield phrases.against(view.opposed)
    if len(result.pushes) > roll.declared:
        seen = replace(result, pushes=result.pushes[: int(roll.declared)]).outcome
        yield "Pushed, to the same outcome" if seen is result.outcome else f"Pushed from {seen}"
    elif roll.declared:
        yield "Willpower was spent before the roll"
    if roll.voided:
        return
    if roll.complications:
        yield f"**{counted(roll.complications, 'complication')}**"
    yield from willpower(roll)
    if not view.push_barred and (odds := push_odds(result)):
        better, chance = odds
        aim = "succeed" if better is Outcome.BARE else f"make it {better.name.lower()}"
        figure = percent(chance, 1)
        hope = f"A push has {'an' if figure.startswith('8') else 'a'} {figure}% chance to {aim}."
        yield hope if result.outcome is Outcome.FAILURE else Footnote(hope)
    if result.outcome is Outcome.FAILURE:
        yield Footnote("Storyteller's call: it works at a real cost, or fails with consequences.")
    if result.pushes and not view.payer and not roll.npc and roll.balances.willpower is None:
        lacking = "Composure and Resolve on the sheet" if view.character else "a character"
        yield Footnote(f"Willpower is counted only when you have {lacking}.")


def willpower(roll: Roll) -> Iterator[Line]:
    """As it was then. An NPC's is never shown."""
    left, maximum = roll.balances.willpower, roll.balances.max_willpower
    if left is not None and maximum and not roll.npc:
        yield phrases.willpower_track(left, maximum)
        if not left:
            yield Footnote("No Willpower is left, and it shows in the character.")


def _action(view: RollView, result: Action) -> Iterator[Line]:
    roll = view.roll
    yield f"Highest die {result.highest}"
    yield from strain_or_cap(roll, result)
    if stakes := phrases.stakes(roll.stakes):
        yield Footnote(f"{stakes}.")
    follows = [] if roll.voided else list(_what_follows(view, result))
    if sum(isinstance(line, str) for line in follows) > 2:
        yield ""  # or the card would be one wall of lines
    yield from follows


def _what_follows(view: RollView, result: Action) -> Iterator[Line]:
    roll = view.roll
    yield price(roll, applies=roll.price_applies)
    if roll.price_taken:
        yield Footnote("The price has been taken, as a Condition.")
    yield from high_matches(roll, result)
    for match in result.low_matches:
        yield f"Low match: {phrases.match(match)}"
    yield from points(view, roll.points)


def strain_or_cap(roll: Roll, result: Action) -> Iterator[Line]:
    if result.strained:
        size = "less than one die" if roll.npc else str(result.pool)
        yield f"Under strain: the pool came to {size}, so one die was rolled"
    if result.capped:
        size = "" if roll.npc else f" of {result.pool}"
        yield Footnote(f"The pool{size} was capped at {counted(len(result.faces), 'die', 'dice')}.")


def price(roll: Roll, *, applies: bool) -> Line:
    consequence = roll.stakes.consequence
    stated = roll.price or (f"a {consequence} consequence" if consequence else None)
    if stated is None:
        return None
    if applies:
        return f"**The price applies:** {escape(stated)}"
    if any(band.costly for band in roll.rules.bands):
        return Footnote(f"The price is avoided: {stated}.")
    return f"The price, if the table applies it: {escape(stated)}"


def high_matches(roll: Roll, result: Action) -> Iterator[str]:
    for match in result.high_matches:
        yield f"High match: {phrases.match(match)}, {match.quality.label}"
    if used := roll.used_opening:
        yield f"Talent used: {phrases.opening(used)}"


def points(view: RollView, earned: int) -> Iterator[Line]:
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
        f"{verb} {listed([_term(term, roll) for term in terms])}"
        for verb, terms in (("added", added), ("left out", dropped))
        if terms
    ]
    return f"Adjusted: {escape(clip('; '.join(changes), 300))}" if changes else None


def _term(term: Term, roll: Roll) -> str:
    alone = Pool((term,))
    return str(alone.without_sheet() if roll.npc else alone)
