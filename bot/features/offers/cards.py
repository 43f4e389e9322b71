"""An offer of a character, and what came of it."""

from bot.features.offers.play import Accepted, OfferView, Received
from bot.ui import notices, phrases
from bot.ui.markup import escape, heading, listed, user
from bot.ui.model import Button, Card, Footnote, Reply, Style, Tone
from bot.ui.presses import Press
from storage.queries.offers import OfferEnd

_OFFER_ENDS = {
    OfferEnd.ACCEPTED: "It has been accepted.",
    OfferEnd.WITHDRAWN: "It has been withdrawn.",
    OfferEnd.LAPSED: "It is no longer open.",
}


def offer_card(view: OfferView) -> Card:
    made = view.offer
    lines = [
        f"{user(made.stamp.user_id)} offers {user(made.player_id)} a character",
        heading(escape(view.name)) if view.name else None,
    ]
    if made.closed:
        return Card([*lines, _OFFER_ENDS[made.closed]], Tone.MUTED, ref=view.card)
    buttons = [
        Button("Accept", Press.ACCEPT.id(made.id)),
        Button("Withdraw", Press.WITHDRAW_OFFER.id(made.id), Style.QUIET),
    ]
    note = Footnote("Accepting makes it your own, and your active character.")
    return Card(
        [*lines, note],
        buttons=buttons,
        ping=[made.player_id] if made.player_id else [],
        ref=view.card,
    )


def offered(view: OfferView) -> Reply:
    """A new offer, with a word to the giver if it would bring an NPC out of hiding."""
    warning = (
        "Whoever accepts an NPC can also read its Conditions' notes and why its Willpower "
        "changed. To give the sheet alone, press Withdraw and give a /character copy."
    )
    return Reply([offer_card(view), *([notices.note(warning)] if view.npc else [])])


def received(result: Received, player_id: int | None) -> list[str]:
    names, last = listed(list(map(phrases.name, result.characters))), result.characters[-1]
    joins = f" {phrases.name(last)} joins {phrases.name(result.joined)}." if result.joined else ""
    active = "That" if len(result.characters) == 1 else phrases.name(last)
    return [f"{user(player_id)} now plays {names}. {active} is their active character.{joins}"]


def accepted(result: Accepted) -> Reply:
    made, lines = result.view.offer, received(result.received, result.view.offer.player_id)
    if result.giver_lost_active:
        now, giver = result.givers_active, user(made.stamp.user_id)
        if now is None:
            lines.append(f"{giver} has no active character now.")
        else:
            lines.append(f"{giver} is back to {'an NPC' if now.npc else phrases.name(now)}.")
    return Reply([Card(lines, None)], update=offer_card(result.view))
