"""A roll, together with all that its card shows."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.features.closing.still_open import WHY_CLOSED
from bot.request.scope import ServerScope
from rules import CoreRoll
from rules.text import counted
from storage.queries import calls, characters, places, rolls
from storage.queries.message_links import CardKind, CardRef, MessageLink
from storage.records import Character, Helper, Roll


@dataclass(frozen=True)
class Opposed:
    """The roll that another one, or a call, is made against."""

    roll: Roll
    link: MessageLink


@dataclass(frozen=True)
class RollView:
    roll: Roll
    character: Character | None
    now: int
    helpers: Sequence[Helper] = ()
    opposed: Opposed | None = None
    can_start_game: bool = False

    @property
    def card(self) -> CardRef:
        return CardRef(self.roll.server_id, CardKind.ROLL, self.roll.card_id)

    @property
    def payer(self) -> Character | None:
        """Who pays for a push. With no one, Willpower is not tracked."""
        return self.character if self.character and self.character.max_willpower else None

    @property
    def barred(self) -> str | None:
        """Why nothing more can be done with the roll, or None while it is open."""
        if self.roll.voided:
            return "It has been voided."
        return WHY_CLOSED[self.roll.closed] if self.roll.closed else None

    @property
    def push_barred(self) -> str | None:
        """Why the roll cannot be pushed now, or None if it can."""
        roll, rules = self.roll, self.roll.rules
        if not isinstance(roll.result, CoreRoll):
            return "Willpower is spent on a /roll, and this is an /action."
        if self.barred:
            return self.barred
        if roll.secret and roll.owner_id:
            return "A hidden check for a player takes none of their Willpower."
        if len(roll.result.pushes) >= rules.pushes_per_roll:
            return f"A roll here takes at most {rules.pushes_per_roll} Willpower."
        if self.now > roll.stamp.at + rules.push_hours * 3600:
            return f"A roll here can be pushed for only {counted(rules.push_hours, 'hour')}."
        if self.character and not self.character.willpower and (self.payer or roll.npc):
            return f"{self.character.name} has no Willpower left."
        return None

    @property
    def offers_talent(self) -> bool:
        return bool(self.roll.openings and not self.roll.talent_used and not self.barred)

    @property
    def offers_price(self) -> bool:
        roll = self.roll
        return bool(roll.price_applies and self.character and not (roll.price_taken or self.barred))

    @property
    def has_buttons(self) -> bool:
        return not self.push_barred or self.offers_talent or self.offers_price


def opposed(scope: ServerScope, roll_id: int | None) -> Opposed | None:
    roll = rolls.get(scope.tx, roll_id)
    return Opposed(roll, scope.link_to(CardKind.ROLL, roll.card_id)) if roll else None


def of_roll(scope: ServerScope, roll: Roll) -> RollView:
    unbanked = roll.points and roll.game_id is None
    return RollView(
        roll,
        characters.get(scope.tx, roll.character_id),
        scope.now,
        calls.helpers_of(scope.tx, roll.call_id) if roll.call_id else (),
        opposed(scope, roll.against_id),
        # Only channels where a game could be played are stored.
        can_start_game=bool(unbanked and places.channel(scope.tx, roll.stamp.channel_id)),
    )


def of_card(scope: ServerScope, roll: Roll) -> list[RollView]:
    """The roll, among the others on its card."""
    return [of_roll(scope, each) for each in rolls.on_card_with(scope.tx, roll)]
