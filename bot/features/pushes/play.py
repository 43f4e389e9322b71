"""Spending Willpower on a roll that has been seen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.features.rolls import views
from bot.features.rolls.play import Rolled, pay_for_push
from bot.features.rolls.views import RollView
from bot.features.roster.play import arrive
from bot.request import rights, roll_lookup
from bot.request.context import reads, writes
from bot.request.rights import who_acts_for
from bot.request.scope import Scope
from rules import CoreRoll, Refusal
from storage.queries import calls, rolls
from storage.queries.message_links import CardKind
from storage.records import Balances, Roll


@dataclass(frozen=True)
class Pushed:
    view: RollView
    card: Rolled
    fresh: bool
    """False if this push had been bought already, and nothing has changed."""
    regraded: Sequence[Roll] = ()
    """The public rolls against this one whose outcome has changed."""


@writes
def push(scope: Scope, roll_id: int, number: int) -> Pushed:
    """Buy a roll's `number`th push. Asking for the same one again costs nothing."""
    roll = _own_roll(scope, roll_id)
    before, view = roll.result, views.of_roll(scope, roll)
    assert isinstance(before, CoreRoll)
    if number <= len(before.pushes):
        return Pushed(view, Rolled(views.of_card(scope, roll)), fresh=False)
    if view.push_barred:
        raise Refusal(f"This roll cannot be pushed. {view.push_barred}")

    arrival = arrive(scope, view.character)
    result, payer = before.pushed(scope.dice), view.payer
    added = 0 if roll.npc else result.complications - before.complications
    roll = replace(
        roll,
        result=result,
        open_complications=roll.open_complications + added,
        balances=Balances(None, payer.willpower - 1, payer.max_willpower) if payer else Balances(),
    )
    view = pay_for_push(scope, replace(view, roll=rolls.save(scope.tx, roll)))
    if roll.card_id != roll.id and (first := rolls.get(scope.tx, roll.card_id)):
        rolls.save(scope.tx, replace(first, balances=roll.balances))  # which its card shows
    scope.mark_roll(roll)
    card = Rolled(views.of_card(scope, roll) if roll.batch_id else [view], arrival)
    return Pushed(view, card, fresh=True, regraded=_regrade_opponents(scope, roll.id, result))


@reads
def pushable_on_card(scope: Scope, roll_id: int) -> list[RollView]:
    """Those of several rolls that could be pushed now."""
    on_card = views.of_card(scope, _own_roll(scope, roll_id))
    if pushable := [view for view in on_card if not view.push_barred]:
        return pushable
    raise Refusal(f"None of these rolls can be pushed. {on_card[-1].push_barred}")


def _own_roll(scope: Scope, roll_id: int) -> Roll:
    roll = roll_lookup.by_id(scope, roll_id)
    if roll is None or not isinstance(roll.result, CoreRoll):
        raise Refusal("That roll is no longer stored, so it cannot be pushed.")
    if not rights.acts_for(scope, roll):
        raise Refusal(f"Only {who_acts_for(roll)} can push this roll.")
    return roll


def _regrade_opponents(scope: Scope, roll_id: int, pushed: CoreRoll) -> list[Roll]:
    changed = []
    for answer in rolls.against(scope.tx, roll_id):
        assert isinstance(answer.result, CoreRoll)
        result = replace(answer.result, difficulty=pushed.difficulty_to_oppose)
        regraded = rolls.save(scope.tx, replace(answer, result=result))
        scope.mark_roll(regraded)
        if regraded.outcome != answer.outcome and not (answer.secret or answer.voided):
            changed.append(regraded)
    scope.mark(CardKind.CALL, *calls.against(scope.tx, roll_id))
    return changed
