"""Rolling in either system."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import rules
from bot.features.rolls import views
from bot.features.rolls.views import Opposed, RollView
from bot.features.roster.play import Arrival, arrive
from bot.request import character_lookup, rights, roll_lookup, visibility
from bot.request.character_lookup import Reach
from bot.request.context import reads, writes
from bot.request.roll_lookup import Which
from bot.request.scope import Scope
from bot.request.visibility import SeenRoll
from rules import Action, CoreRoll, HouseRules, Line, Pool, Refusal, Stakes, System, limits
from rules.errors import Command
from rules.stakes import STANDARD
from rules.syntax.lines import PoolContext, read_line, refuse_options_in
from rules.syntax.options import ALREADY_SECRET
from rules.text import checked_note, tidy
from storage.queries import conditions, ledgers, rolls
from storage.queries.ledgers import Cause, Entry
from storage.records import ROLL_TYPES, UNSAVED, Authors, Balances, Character, Roll, StoredCoreRoll

_SHARED = frozenset({"intent", "character", "secret", "times"})
OPTIONS = {
    System.ROLL: _SHARED | {"difficulty", "willpower", "against"},
    System.ACTION: _SHARED | {"risk", "consequence", "price"},
}
"""What each command has besides its pool, so that a refusal names only what exists."""


@dataclass(frozen=True)
class Request:
    """A roll as it was asked for."""

    system: System
    pool: str
    stakes: Stakes = field(default_factory=Stakes)
    intent: str | None = None
    price: str | None = None
    character: str | None = None
    willpower: bool = False
    secret: bool = False
    against: Which | None = None
    times: int = 1
    options: frozenset[str] = frozenset()

    def line(self, context: PoolContext) -> Line:
        """The pool together with the other options, checked."""
        options = self.options | {ALREADY_SECRET} if self.secret else self.options
        try:
            line = read_line(self.pool, replace(context, options=options))
        except Refusal as refusal:
            # A whole command as an example must not lose the secrecy that was asked for.
            if not self.secret:
                raise
            examples = (
                e.with_option("secret", True) if isinstance(e, Command) and not e.edits_sheet else e
                for e in refusal.offers
            )
            raise Refusal(refusal.message, *examples) from None
        for text in filter(None, (self.intent, self.price)):
            refuse_options_in(text, options)
        return line.with_options(self.system, self.stakes, self.intent)


@dataclass(frozen=True)
class Plan:
    """A roll that has been checked, and needs only its dice."""

    system: System
    line: Line
    character: Character | None
    rules: HouseRules
    price: str | None = None
    opposed: Opposed | None = None
    willpower: bool = False
    secret: bool = False
    typed: str | None = None
    call_id: int | None = None
    called_pool: Pool | None = None
    authors: Authors = field(default_factory=Authors)


@dataclass(frozen=True)
class Rolled:
    views: Sequence[RollView]
    """The rolls on one card."""
    arrival: Arrival | None = None


def pool_context(scope: Scope, system: System, character: Character | None) -> PoolContext:
    """What a pool means for this character here: their sheet, under their Conditions."""
    if character is None:
        return PoolContext(system)
    held = conditions.of(scope.tx, character.id, scope.game_id)
    return PoolContext(system, character.sheet, tuple(each.condition for each in held))


@writes
def roll_pool(scope: Scope, request: Request) -> Rolled:
    _check_times(request)
    character = character_lookup.optional(scope, request.character, Reach.PLAYED)
    # A bare number needs no sheet and no Conditions, and it is the commonest pool.
    sheet_of = None if request.pool.isdecimal() else character
    with character_lookup.examples_for(scope, character):
        line = request.line(pool_context(scope, request.system, sheet_of))
    plan = Plan(
        request.system,
        line,
        character,
        scope.rules,
        checked_note(request.price, "A price"),
        opposed_by(scope, request.against, line.stakes),
        request.willpower,
        request.secret,
        tidy(request.pool),
    )
    return carry_out(scope, plan, request.times)


@reads
def to_oppose(scope: Scope, message_id: int) -> list[SeenRoll]:
    """The rolls on a message that the actor could oppose."""
    found = roll_lookup.opposable(scope, roll_lookup.on_message(scope, message_id))
    return list(map(visibility.on_its_card, found))


def opposed_by(scope: Scope, against: Which | None, stated: Stakes) -> Opposed | None:
    """The roll that the `against` option names."""
    if against is None:
        return None
    if stated.difficulty:
        raise Refusal(
            "An opposed roll takes its difficulty from the other roll. Leave the difficulty out."
        )
    other = roll_lookup.only(roll_lookup.opposable(scope, roll_lookup.meant(scope, against)))
    return views.opposed(scope, other.id)


def _check_times(request: Request) -> None:
    if not 1 <= request.times <= limits.TIMES:
        raise Refusal(f"The times option runs from 2 to {limits.TIMES}.")
    if request.times > 1 and request.willpower:
        raise Refusal(
            "Willpower is spent on one roll at a time, so it cannot go with the times option. "
            "Roll without it, and push whichever roll you like afterwards."
        )


def carry_out(scope: Scope, plan: Plan, times: int = 1) -> Rolled:
    """Roll the dice, store them and settle their accounts."""
    if arrival := arrive(scope, plan.character):
        plan = replace(plan, character=arrival.character)
    _check_character(scope, plan)
    character, made = plan.character, [_roll_once(scope, plan, None)]
    first = made[0]
    if plan.willpower and isinstance(first, StoredCoreRoll):
        character = pay_for_push(scope, first, character)
    if times > 1:
        made += (_roll_once(scope, plan, first.id) for _ in range(times - 1))
        # The card shows the balances of its first roll, so that one holds the latest.
        made[0] = rolls.save(
            scope.tx, replace(first, batch_id=first.id, balances=made[-1].balances)
        )
    return Rolled([views.of_roll(scope, each, character) for each in made], arrival)


def _check_character(scope: Scope, plan: Plan) -> None:
    character = plan.character
    if character is None:
        return
    rights.check_may_roll(scope, character)
    if not plan.willpower:
        return
    if plan.secret and character.user_id not in (None, scope.actor.user_id):
        raise Refusal(
            "A hidden check for a player takes none of their Willpower. Leave that option out."
        )
    if not character.willpower and (character.max_willpower or character.npc):
        raise Refusal(f"{character.name} has no Willpower left. Roll without the willpower option.")


def _dice(scope: Scope, plan: Plan) -> CoreRoll | Action:
    size = plan.line.pool.size
    if plan.system is System.ACTION:
        return rules.act(size, plan.rules, scope.dice)
    if plan.opposed:
        result = rules.oppose(size, plan.opposed.result, scope.dice)
    else:
        result = rules.roll(size, plan.line.stakes.difficulty or STANDARD, scope.dice)
    return result.pushed(scope.dice) if plan.willpower else result


def _roll_once(scope: Scope, plan: Plan, batch_id: int | None) -> Roll:
    actor, character, result = scope.actor, plan.character, _dice(scope, plan)
    npc = bool(character and character.npc and (scope.game is None or rights.keeps_npcs(scope)))
    stand_in = bool(character and character.user_id != actor.user_id)
    is_core_roll = isinstance(result, CoreRoll)
    has_talents = isinstance(result, Action) and result.high_matches
    unsaved = ROLL_TYPES[plan.system](
        id=UNSAVED,
        server_id=actor.server_id,
        game_id=scope.game_id,
        stamp=actor.stamp,
        character_id=character.id if character else None,
        character_name=character.name if character else None,
        pool=plan.line.pool,
        result=result,
        stakes=Stakes() if is_core_roll else plan.line.stakes,
        rules=plan.rules,
        intent=plan.line.intent,
        price=plan.price,
        talents=character.sheet.talents if character and has_talents else (),
        call_id=plan.call_id,
        secret=plan.secret,
        npc=npc,
        declared=plan.willpower,
        open_complications=result.complications if isinstance(result, CoreRoll) and not npc else 0,
        stand_in=stand_in,
        owner_id=character.user_id if character and stand_in else None,
        against_id=plan.opposed.roll.id if plan.opposed else None,
        batch_id=batch_id,
        line=plan.typed,
        called_pool=plan.called_pool,
        authors=plan.authors,
        balances=_balances(scope, plan, result, npc),
    )
    stored = rolls.add(scope.tx, unsaved)
    if scope.game and stored.points:
        entry = Entry(stored.game_id, stored.stamp, stored.points, Cause.ROLL, roll_id=stored.id)
        scope.game = ledgers.move_bank(scope.tx, scope.game, entry)
    return stored


def _balances(scope: Scope, plan: Plan, result: CoreRoll | Action, npc: bool) -> Balances:
    """As they will stand once the roll has been settled."""
    if isinstance(result, Action):
        return Balances(scope.game.bank + result.points if scope.game and not npc else None)
    character = plan.character
    if character is None or not character.max_willpower:
        return Balances()
    return Balances(None, character.willpower - plan.willpower, character.max_willpower)


def pay_for_push(
    scope: Scope, roll: StoredCoreRoll, character: Character | None
) -> Character | None:
    """Store the roll's newest push, and charge its character if their Willpower is counted."""
    rolls.add_push(scope.tx, roll.id, len(roll.result.pushes), roll.result.pushes[-1])
    if character is None or not character.max_willpower:
        return character
    entry = Entry(roll.game_id, scope.actor.stamp, -1, Cause.PUSH, roll_id=roll.id)
    return ledgers.move_willpower(scope.tx, character, entry)


TEAMWORK = "help"
