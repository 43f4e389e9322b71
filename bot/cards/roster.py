"""Joining a game, leaving it, and changing hands."""

from bot.cards import notices, phrases
from bot.cards.markup import escape, heading, listed, user
from bot.cards.model import Button, Card, Footnote, Reply, Style, Tone
from bot.cards.presses import Press
from bot.play.offers import Accepted, OfferView, Received
from bot.play.roster import Arrival, Standing
from storage.offers import OfferEnd
from storage.records import Character, Game


def remark(arrival: Arrival | None) -> Footnote | None:
    """What a card says about its character's place in the game here."""
    if arrival is None:
        return None
    name, game = arrival.character.name, arrival.game.name
    how = f"/character use character:{name}"
    said = {
        Standing.JOINED: f"{name} joins {game}.",
        Standing.JOINED_AS_PLAYERS: f"{name} joins {game} as an ordinary character, because only "
        "a Storyteller has NPCs.",
        Standing.VISITING: f"{name} is in another game, {game}. To move here, type {how}",
        Standing.DISMISSED: f"{name} was taken off this game's roster. To return, type {how}",
    }.get(arrival.standing)
    return Footnote(said) if said else None


def private_notes(arrival: Arrival | None) -> list[Card]:
    """What the table is not to hear."""
    if arrival is None or arrival.standing is not Standing.BECAME_NPC:
        return []
    return [
        notices.note(
            f"{phrases.name(arrival.character)} is now an NPC of {phrases.name(arrival.game)}. "
            "All its Storytellers can roll and edit it, and it can be active only in this game."
        )
    ]


def announcements(arrival: Arrival | None) -> list[Card]:
    """For a reply that has no public card to carry the remark."""
    if arrival and arrival.standing in (Standing.JOINED, Standing.JOINED_AS_PLAYERS):
        left = f"leaves {phrases.name(arrival.left)} and " if arrival.left else ""
        who, game = phrases.name(arrival.character), phrases.name(arrival.game)
        return [Card([f"{who} {left}joins {game}."], None)]
    if said := remark(arrival):
        return [notices.note(escape(said.text))]
    return private_notes(arrival)


def dismissed(character: Character, game: Game) -> Card:
    return Card(
        [
            f"{phrases.name(character)}, played by {user(character.user_id)}, has left the roster "
            f"of {phrases.name(game)}. Their open rolls can no longer be pushed.",
            Footnote(
                f"Their player can bring them back with /character use character:{character.name}"
            ),
        ]
    )


_OFFER_ENDS = {
    OfferEnd.ACCEPTED: "It has been accepted.",
    OfferEnd.WITHDRAWN: "It has been withdrawn.",
    OfferEnd.LAPSED: "It is no longer open.",
}


def offer(view: OfferView) -> Card:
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
    return Card([*lines, note], buttons=buttons, ping=made.player_id, ref=view.card)


def offered(view: OfferView) -> Reply:
    """A new offer, with a word to the giver if it would bring an NPC out of hiding."""
    warning = (
        "Whoever accepts an NPC can also read its Conditions' notes and why its Willpower "
        "changed. To give the sheet alone, press Withdraw and give a /character copy."
    )
    return Reply([offer(view), *[Card([warning], None, private=True)] * view.npc])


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
    return Reply([Card(lines, None)], update=offer(result.view))
