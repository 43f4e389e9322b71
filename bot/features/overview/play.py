"""Where a game stands, and what waits on one user."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.features.rolls import views
from bot.request import rights, visibility
from bot.request.context import reads
from bot.request.scope import Scope, ServerScope
from bot.request.visibility import SeenRoll
from rules import Condition, System
from storage.queries import calls, characters, conditions, games, places, rolls, tracks, usage
from storage.queries.message_links import CardKind, MessageLink
from storage.queries.roll_search import Search
from storage.queries.tracks import Track
from storage.queries.usage import Usage
from storage.records import Call, Character, Game, Place, Roll

CALLS_SHOWN = 8
_LOOKED_AT = 100
"""How many of the latest open calls and rolls are searched for what waits on a user."""


@dataclass(frozen=True)
class Member:
    """A character on a roster."""

    character: Character
    conditions: Sequence[Condition]
    tracks: Sequence[Track]


@dataclass(frozen=True)
class WaitingCall:
    call: Call
    link: MessageLink
    awaited: Sequence[int] = ()
    """The players who have yet to answer."""


@dataclass(frozen=True)
class Standing:
    """What a board shows, and `/game show` too."""

    game: Game
    roster: Sequence[Member]
    tracks: Sequence[Track]
    """The game's own."""
    calls: Sequence[WaitingCall]
    all_calls: int
    complications: int
    uses: Usage


@dataclass(frozen=True)
class Turn:
    """What waits on one user."""

    calls: Sequence[WaitingCall]
    proposals: Sequence[WaitingCall]
    pushes: Sequence[tuple[SeenRoll, MessageLink]]
    talents: Sequence[tuple[SeenRoll, MessageLink]]
    complications: Sequence[tuple[SeenRoll, MessageLink]]
    all_complications: int


@dataclass(frozen=True)
class Overview:
    standing: Standing
    storytellers: Sequence[int]
    places: Sequence[Place]
    turn: Turn


def standing_of(scope: ServerScope, game: Game, *, npcs: bool = False) -> Standing:
    """Its calls hold their text, so whoever shows them must decide who may read that."""
    tx = scope.tx
    shown = [c for c in characters.in_games(tx, [game.id]) if npcs or not c.npc]
    held: defaultdict[int, list[Condition]] = defaultdict(list)
    for each in conditions.in_game(tx, game.id):
        held[each.character_id].append(each.condition)
    counts: defaultdict[int | None, list[Track]] = defaultdict(list)
    for track in tracks.in_game(tx, game.id):
        if npcs or not track.secret:
            counts[track.character_id].append(track)
    players = list(dict.fromkeys(c.user_id for c in shown if c.user_id))
    waiting = []
    for call in calls.latest_waiting(tx, game.id, CALLS_SHOWN):
        answered = {roll.player_id for roll in rolls.answers_to(tx, call.id)}
        awaited = [call.player_id] if call.player_id else [p for p in players if p not in answered]
        waiting.append(WaitingCall(call, scope.link_to(CardKind.CALL, call.id), awaited))
    return Standing(
        game,
        [Member(each, held[each.id], counts[each.id]) for each in shown],
        counts[None],
        waiting,
        calls.count_waiting(tx, game.id),
        rolls.count_complications(tx, Search(game_id=game.id)),
        usage.of(tx, game.id),
    )


@reads
def overview_here(scope: Scope) -> Overview:
    game = scope.game_here()
    standing = standing_of(scope, game, npcs=rights.keeps_npcs(scope))
    seen = [replace(w, call=visibility.call_as_seen(scope, w.call)) for w in standing.calls]
    known = rolls.count_complications(scope.tx, visibility.known_rolls(scope))
    return Overview(
        replace(standing, calls=seen, complications=known),
        games.storytellers_of(scope.tx, game.id),
        places.of_game(scope.tx, game.id),
        turn_of(scope),
    )


def turn_of(scope: Scope) -> Turn:
    tx, game, user_id = scope.tx, scope.game_here(), scope.actor.user_id

    def linked(roll: Roll) -> tuple[SeenRoll, MessageLink]:
        return visibility.roll_as_seen(scope, roll), scope.link_to(CardKind.ROLL, roll.card_id)

    def waiting(call: Call) -> WaitingCall:
        return WaitingCall(
            visibility.call_as_seen(scope, call), scope.link_to(CardKind.CALL, call.id)
        )

    still_open = calls.latest_open(tx, game.id, _LOOKED_AT)
    known = visibility.known_rolls(scope)
    recent = replace(known, involving=user_id, still_open=True, voided=False)
    own = [
        (roll, views.of_roll(scope, roll))
        for system in System
        for roll in rolls.latest(tx, replace(recent, system=system), _LOOKED_AT)
        if rights.acts_for(scope, roll)
    ]
    ones = replace(known, with_complications=True)
    return Turn(
        calls=[waiting(call) for call in still_open if _can_answer(scope, call)],
        proposals=[
            waiting(call)
            for call in still_open
            if call.awaits_stakes and rights.makes_rulings(scope)
        ],
        pushes=[linked(roll) for roll, view in own if view.can_push],
        talents=[linked(roll) for roll, view in own if view.offers_talent],
        complications=list(map(linked, rolls.latest(tx, ones, CALLS_SHOWN)))
        if rights.makes_rulings(scope)
        else [],
        all_complications=rolls.count_complications(tx, ones) if rights.makes_rulings(scope) else 0,
    )


def _can_answer(scope: Scope, call: Call) -> bool:
    user_id = scope.actor.user_id
    # A Storyteller's call to everyone is not meant for themselves.
    meant = call.player_id == user_id or (call.player_id is None and call.stamp.user_id != user_id)
    opposed = rolls.get(scope.tx, call.against_id)
    if not meant or call.awaits_stakes or (opposed and opposed.voided):
        return False
    return all(roll.player_id != user_id for roll in rolls.answers_to(scope.tx, call.id))
