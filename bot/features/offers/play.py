"""Giving a character to a player, who must accept it."""

from dataclasses import dataclass, replace

from bot.features.characters.play import free_name, next_name
from bot.features.closing.play import close_for_character
from bot.features.roster import active
from bot.features.roster.play import Standing, arrive, running_game_of
from bot.request import character_lookup, rights
from bot.request.context import writes
from bot.request.scope import Scope, ServerScope
from rules import Refusal
from storage.queries import characters, offers
from storage.queries.message_links import CardKind, CardRef
from storage.queries.offers import Offer, OfferEnd
from storage.records import Character, Game


@dataclass(frozen=True)
class OfferView:
    offer: Offer
    card: CardRef
    name: str | None
    """The character's, unless it has been deleted or is an NPC that was not given after all."""
    npc: bool


@dataclass(frozen=True)
class Received:
    """Characters that have a new player. The last of them is now active."""

    characters: list[Character]
    joined: Game | None = None


@dataclass(frozen=True)
class Accepted:
    view: OfferView
    received: Received
    giver_lost_active: bool
    givers_active: Character | None


def view_of_offer(scope: ServerScope, offer: Offer) -> OfferView:
    character = characters.get(scope.tx, offer.character_id)
    name = character.name if character and not (character.npc and offer.closed) else None
    return OfferView(
        offer, scope.card(CardKind.OFFER, offer.id), name, bool(character and character.npc)
    )


@writes
def give(scope: Scope, name: str | None, player_id: int) -> OfferView:
    """Offer a character. An earlier offer of it lapses."""
    character = character_lookup.required(scope, name)
    if scope.server_id == scope.actor.user_id:
        raise Refusal("A character can be given only on a server. Copy it to one first.")
    if player_id == character.user_id:
        raise Refusal(f"{character.name} is yours already. Choose another player.")
    close_for_character(scope, character, rolls_too=False)
    return view_of_offer(
        scope, offers.add(scope.tx, Offer(character.id, scope.actor.stamp, player_id))
    )


@writes
def withdraw(scope: Scope, offer_id: int) -> OfferView:
    """The giver takes an offer back, or its player declines it."""
    offer, _ = _open_here(scope, offer_id)
    rights.check_may_withdraw_offer(scope, offer)
    return view_of_offer(scope, offers.close(scope.tx, offer, OfferEnd.WITHDRAWN))


@writes
def accept(scope: Scope, offer_id: int) -> Accepted:
    offer, character = _open_here(scope, offer_id)
    giver_id = rights.check_may_accept(scope, offer, character)
    was_active = active.here(scope, giver_id)
    offer = offers.close(scope.tx, offer, OfferEnd.ACCEPTED)
    own, joined = _receive(scope, character)
    received = Received([own], joined)
    lost = bool(was_active and was_active.id == character.id and giver_id != offer.player_id)
    return Accepted(view_of_offer(scope, offer), received, lost, active.here(scope, giver_id))


@writes
def take_back(scope: Scope, game_id: int) -> Received:
    """Give the actor the characters that they played before their game was imported."""
    game = scope.game_by_id(game_id)
    held = (
        characters.held_by(scope.tx, [game_id])
        if game and game.server_id == scope.server_id
        else []
    )
    theirs = [c for c in held if c.former_user_id == scope.actor.user_id and not c.npc]
    if not theirs:
        raise Refusal(
            "This game holds no character that you played before, or you have taken it already. "
            "A Storyteller can offer you one, with /character give."
        )
    received, joined = [], None
    for character in theirs:  # on the game's old server, they still have the original
        name = next_name(scope, replace(character, user_id=scope.actor.user_id))
        own, game = _receive(scope, characters.rename(scope.tx, character, name))
        received.append(own)
        joined = joined or game
    return Received(received, joined)


def _receive(scope: Scope, character: Character) -> tuple[Character, Game | None]:
    """Returns it as the actor's own, and the game that it has just joined, if any."""
    own = replace(character, user_id=scope.actor.user_id, former_user_id=None, made_as_npc=False)
    free_name(scope, own, own.name)
    active.lose(scope, character)
    close_for_character(scope, character, rolls_too=True)
    if running_game_of(scope, own) is None:
        own = replace(own, game_id=None)
    own, joined = characters.save_belonging(scope.tx, own), None
    if (arrival := arrive(scope, own)) and arrival.standing is Standing.JOINED:
        own, joined = arrival.character, arrival.game
    active.choose(scope, own)
    return own, joined


def _open_here(scope: Scope, offer_id: int) -> tuple[Offer, Character]:
    offer = offers.get(scope.tx, offer_id)
    character = characters.get(scope.tx, offer.character_id) if offer else None
    if not offer or not character or offer.closed or character.server_id != scope.server_id:
        raise Refusal("This offer is no longer open.")
    return offer, character
