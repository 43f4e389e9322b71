"""Ending a scene, and reading its recap."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.features.closing.play import Lapsed, close_in_game
from bot.features.history.play import position_of
from bot.request import rights, visibility
from bot.request.context import Context
from bot.request.scope import Scope
from bot.request.visibility import SeenRoll
from storage.queries import events, rolls, scenes
from storage.queries.events import Event, EventKind, EventSearch
from storage.queries.roll_search import Search
from storage.queries.scenes import Points, Scene
from storage.records import Closed, Game

MOMENTS_SHOWN = 12


@dataclass(frozen=True)
class Recap:
    game: Game
    moments: Sequence[SeenRoll | Event]
    """The latest, oldest first."""
    all_moments: int
    rolls: int
    pushes: int
    points: Points
    lapsed: Lapsed


async def end(context: Context) -> Recap:
    """The recap is read afterwards, since a long scene must not keep the writer waiting."""

    def end(scope: Scope) -> tuple[Game, Scene, Lapsed]:
        game = rights.game_run_here(scope)
        lapsed = close_in_game(scope, game.id, Closed.SCENE, [scope.actor.channel_id])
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
    moments: list[SeenRoll | Event] = [
        *map(visibility.on_its_card, rolls.latest(tx, public, MOMENTS_SHOWN)),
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
