"""A roll or a call, together with all that its card shows."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.play.context import Scope
from rules import CoreRoll
from rules.text import counted
from storage import calls, characters, rolls
from storage.records import Call, Character, Closed, Game, Helper, Roll

WHY_CLOSED = {
    Closed.SCENE: "Its scene has ended.",
    Closed.GAME: "Its game has ended.",
    Closed.DELETED: "A character or player that it depends on has been deleted.",
}


@dataclass(frozen=True)
class RollView:
    roll: Roll
    character: Character | None
    game: Game | None
    now: int
    helpers: Sequence[Helper] = ()
    can_start_game: bool = False

    @property
    def payer(self) -> Character | None:
        """Who pays for a push. With no one, Willpower is not tracked."""
        return self.character if self.character and self.character.max_willpower else None

    @property
    def push_barred(self) -> str | None:
        """Why the roll cannot be pushed now, or None if it can."""
        roll, rules = self.roll, self.roll.rules
        if not isinstance(roll.result, CoreRoll):
            return "Willpower belongs to /roll."
        if roll.voided:
            return "It has been voided."
        if roll.closed:
            return WHY_CLOSED[roll.closed]
        if len(roll.result.pushes) >= rules.pushes_per_roll:
            return f"A roll here takes at most {rules.pushes_per_roll} Willpower."
        if self.now > roll.stamp.at + rules.push_hours * 3600:
            return f"It could be pushed for {counted(rules.push_hours, 'hour')}, which has passed."
        if self.payer and not self.payer.willpower:
            return f"{self.payer.name} has no Willpower left."
        return None


@dataclass(frozen=True)
class CallView:
    call: Call
    helpers: Sequence[Helper]
    answers: Sequence[Roll]


async def of_roll(scope: Scope, roll: Roll) -> RollView:
    active = scope.situation.active
    is_active = active and active.id == roll.character_id
    return RollView(
        scope.services.message_links.up_to_date(roll),
        active if is_active else await characters.get(scope.tx, roll.character_id),
        await scope.game(roll.game_id),
        scope.actor.at,
        await calls.helpers_of(scope.tx, roll.call_id) if roll.call_id else (),
    )


async def of_call(scope: Scope, call: Call) -> CallView:
    answers = await rolls.latest(scope.tx, rolls.Search(call_id=call.id, voided=False), None)
    return CallView(call, await calls.helpers_of(scope.tx, call.id), answers[::-1])


async def of_call_behind(scope: Scope, roll: Roll) -> CallView | None:
    """The call that a roll answered, whose card must follow when the roll changes."""
    call = await calls.get(scope.tx, roll.call_id) if roll.call_id else None
    return await of_call(scope, call) if call else None
