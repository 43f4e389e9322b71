"""Spending Willpower on a roll that has been seen."""

from dataclasses import dataclass, replace

from bot.play import views
from bot.play.context import Context
from bot.play.rolling import pay_for_push
from bot.play.views import CallView, RollView
from rules import CoreRoll, Refusal
from storage import rolls


@dataclass(frozen=True)
class Pushed:
    view: RollView
    fresh: bool
    """False if this push had been bought already, and nothing has changed."""
    call: CallView | None = None


async def push(context: Context, roll_id: int, number: int) -> Pushed:
    """Buy a roll's `number`th push. Asking for the same one again costs nothing."""
    async with context.write() as scope:
        roll = await rolls.get(scope.tx, roll_id)
        if roll is None or not isinstance(roll.result, CoreRoll):
            raise Refusal("That roll is no longer stored, so it cannot be pushed.")
        if (roll.stamp.user_id, roll.server_id) != (scope.actor.user_id, scope.actor.server_id):
            raise Refusal("Only the player who rolled can push this roll.")
        before, view = roll.result, await views.of_roll(scope, roll)
        if number <= len(before.pushes):
            return Pushed(view, fresh=False)
        if view.push_barred:
            raise Refusal(f"This roll cannot be pushed. {view.push_barred}")

        roll = replace(view.roll, result=before.pushed(scope.services.dice))
        added = roll.complications - view.roll.complications
        roll = await rolls.set_complications(scope.tx, roll, roll.open_complications + added)
        view = await pay_for_push(scope, replace(view, roll=roll))
        return Pushed(view, fresh=True, call=await views.of_call_behind(scope, roll))
