"""Looking back: the log, open complications, and a scene's recap."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from bot.play import character_lookup, closing, views, visibility
from bot.play.character_lookup import Reach
from bot.play.closing import Lapsed
from bot.play.context import Context, reads
from bot.play.scope import Scope
from storage import calls, events, rolls, scenes
from storage.events import Event, EventKind, EventSearch
from storage.message_links import CardKind, MessageLink
from storage.records import Call, Character, Closed, Game, Roll
from storage.roll_search import Search
from storage.scenes import Points, Scene

LOG_PAGE = 6
COMPLICATIONS_SHOWN = 10
MOMENTS_SHOWN = 12


class Position(NamedTuple):
    """A place in the log. A roll is at its id, and an event after the roll that preceded it."""

    roll: int
    event: int = 0


def position_of(item: Roll | Event) -> Position:
    return Position(item.id) if isinstance(item, Roll) else Position(item.after_roll, item.id)


@dataclass(frozen=True)
class LoggedRoll:
    roll: Roll
    link: MessageLink
    pushable: bool
    """Whether the actor can push it, and has no card to press: it is secret, or was not shown."""


@dataclass(frozen=True)
class LoggedEvent:
    event: Event
    call: Call | None = None
    link: MessageLink | None = None


Logged: TypeAlias = LoggedRoll | LoggedEvent


@dataclass(frozen=True)
class Page:
    game: Game | None
    character: Character | None
    items: Sequence[tuple[Position, Logged]]
    more: bool
    first: bool


@dataclass(frozen=True)
class Complications:
    rolls: Sequence[Roll]
    total: int
    first: bool
    more: bool


@dataclass(frozen=True)
class Recap:
    game: Game
    moments: Sequence[Roll | Event]
    """The latest, oldest first."""
    all_moments: int
    rolls: int
    pushes: int
    points: Points
    lapsed: Lapsed


@reads
def log(scope: Scope, name: str | None) -> Page:
    return _page(scope, character_lookup.named(scope, name, Reach.SEEN) if name else None, None)


@reads
def turn_page(scope: Scope, character_id: int, before: Position | None) -> Page:
    """A character that is out of the actor's reach by now no longer narrows the log."""
    in_reach = character_lookup.within(scope, Reach.SEEN).values() if character_id else ()
    return _page(scope, next((c for c in in_reach if c.id == character_id), None), before)


def _page(scope: Scope, character: Character | None, before: Position | None) -> Page:
    character_id = character.id if character else None
    search = replace(visibility.known_rolls(scope), character_id=character_id)
    if before:
        search = replace(search, before=before.roll + bool(before.event))
    found: list[Roll | Event] = [*rolls.latest(scope.tx, search, LOG_PAGE + 1)]
    if scope.game_id:
        wanted = EventSearch(scope.game_id, scope.storyteller, character_id=character_id)
        if before:
            wanted = replace(wanted, before=before.event or None)
            wanted = replace(wanted, before_roll=None if before.event else before.roll)
        found += events.latest(scope.tx, wanted, LOG_PAGE + 1)
    found.sort(key=position_of, reverse=True)
    items = [(position_of(item), _logged(scope, item)) for item in found[:LOG_PAGE]]
    return Page(scope.game, character, items, len(found) > LOG_PAGE, before is None)


def _logged(scope: Scope, item: Roll | Event) -> Logged:
    if isinstance(item, Roll):
        link = scope.link_to(CardKind.ROLL, item.card_id)
        cardless = item.secret or (link.unshown and link.channel_id == scope.actor.channel_id)
        mine = cardless and views.acts_for(scope, item)
        pushable = mine and not views.of_roll(scope, item).push_barred
        return LoggedRoll(visibility.roll_as_seen(scope, item), link, pushable)
    if call := calls.get(scope.tx, item.call_id):
        link = scope.link_to(CardKind.CALL, call.id)
        return LoggedEvent(item, visibility.call_as_seen(scope, call), link)
    return LoggedEvent(visibility.event_as_seen(scope, item))


@reads
def complications(scope: Scope, before: int | None = None) -> Complications:
    return open_complications(scope, before, COMPLICATIONS_SHOWN)


def open_complications(scope: Scope, before: int | None, most: int) -> Complications:
    scope.game_here()
    search = replace(visibility.known_rolls(scope), with_complications=True)
    found = rolls.latest(scope.tx, replace(search, before=before), most + 1)
    seen = [visibility.roll_as_seen(scope, roll) for roll in found[:most]]
    total = rolls.count_complications(scope.tx, search)
    return Complications(seen, total, not before, len(found) > most)


async def end_scene(context: Context) -> Recap:
    """The recap is read afterwards, since a long scene must not keep the writer waiting."""

    def end(scope: Scope) -> tuple[Game, Scene, Lapsed]:
        game = scope.own_game_here()
        lapsed = closing.close(scope, game.id, Closed.SCENE, [scope.actor.channel_id])
        return game, scenes.end(scope.tx, game.id, scope.actor.stamp), lapsed

    game, scene, lapsed = await context.write(end)
    return await context.read(lambda scope: _recap(scope, game, scene, lapsed))


def _recap(scope: Scope, game: Game, scene: Scene, lapsed: Lapsed) -> Recap:
    tx, channel_id = scope.tx, scene.ended.channel_id
    public = Search(
        game_id=game.id,
        channel_ids=[channel_id],
        after=scene.start.roll,
        before=scene.end.roll + 1,
        voided=False,
    )
    told = EventSearch(
        game.id,
        channel_id=channel_id,
        after=scene.start.event,
        before=scene.end.event + 1,
        kinds=[kind for kind in EventKind if kind is not EventKind.CALL],
        voided_too=False,
    )
    moments: list[Roll | Event] = [
        *rolls.latest(tx, public, MOMENTS_SHOWN),
        *events.latest(tx, told, MOMENTS_SHOWN),
    ]
    roll_count = rolls.count(tx, public)
    return Recap(
        game,
        moments=sorted(moments, key=position_of)[-MOMENTS_SHOWN:],
        all_moments=roll_count + events.count(tx, told),
        rolls=roll_count,
        pushes=rolls.count_pushes(tx, public),
        points=scenes.points_in(tx, scene),
        lapsed=lapsed,
    )
