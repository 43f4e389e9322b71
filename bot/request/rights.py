"""Who may do what."""

from bot.request.scope import Scope
from storage.records import Roll


def who_acts_for(roll: Roll) -> str:
    """In words, for a refusal. It gives nothing away about a secret roll."""
    if roll.secret or not (roll.npc or roll.stand_in):
        return "the player who rolled"
    return "a Storyteller" if roll.npc else "its character's player, or the Storyteller who rolled,"


def acts_for(scope: Scope, roll: Roll) -> bool:
    """Whether the actor may push a roll and choose its Talent."""
    user_id = scope.actor.user_id
    if roll.server_id != scope.server_id:
        return False
    if roll.game_id and (roll.npc or roll.stand_in):
        if user_id == roll.owner_id and user_id != roll.stamp.user_id:
            return not roll.secret
        return (roll.npc or user_id == roll.stamp.user_id) and scope.runs(roll.game_id)
    return user_id == roll.stamp.user_id
