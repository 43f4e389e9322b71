"""Looking back: the log, open complications, and a scene's recap."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.play import character_lookup, views, visibility
from bot.play.character_lookup import Reach
from bot.play.context import Context, Scope
from rules import CoreRoll
from storage import calls, rolls, scenes
from storage.records import Closed, Game, Roll

ROLLS_SHOWN = 10
LOG_PAGE = 6


@dataclass(frozen=True)
class Page:
    game: Game | None
    rolls: Sequence[Roll]
    more: bool
    first: bool
    character_id: int | None
    pushable: Sequence[Roll]
    """The actor's open rolls that have no card to press: secret ones, and those never shown."""


@dataclass(frozen=True)
class Complications:
    rolls: Sequence[Roll]
    total: int


@dataclass(frozen=True)
class Recap:
    game: Game
    latest: Sequence[Roll]
    rolls: int
    pushes: int
    complications: int
    calls: int
    gained: int
    lost: int


async def log(context: Context, name: str | None) -> Page:
    async with context.read() as scope:
        character = await character_lookup.named(scope, name, Reach.SEEN) if name else None
        return await _page(scope, character.id if character else None, None)


async def turn_page(context: Context, character_id: int | None, before: int | None) -> Page:
    async with context.read() as scope:
        return await _page(scope, character_id, before)


async def _page(scope: Scope, character_id: int | None, before: int | None) -> Page:
    search = replace(visibility.known_rolls(scope), character_id=character_id, before=before)
    found = await rolls.latest(scope.tx, search, LOG_PAGE + 1)
    seen = [await visibility.roll_as_seen(scope, roll, private=True) for roll in found[:LOG_PAGE]]
    pushable = [roll for roll in seen if await _push_belongs_in_log(scope, roll)]
    return Page(
        scope.situation.game, seen, len(found) > len(seen), not before, character_id, pushable
    )


async def _push_belongs_in_log(scope: Scope, roll: Roll) -> bool:
    actor = scope.actor
    if roll.stamp.user_id != actor.user_id or not isinstance(roll.result, CoreRoll):
        return False
    cardless = roll.secret or (roll.unshown and roll.stamp.channel_id == actor.channel_id)
    return cardless and not (await views.of_roll(scope, roll)).push_barred


async def complications(context: Context) -> Complications:
    async with context.read() as scope:
        scope.game_here()
        search = replace(visibility.known_rolls(scope), with_complications=True)
        found = await rolls.latest(scope.tx, search, ROLLS_SHOWN)
        return Complications(
            [await visibility.roll_as_seen(scope, roll, private=True) for roll in found],
            await rolls.count_complications(scope.tx, search),
        )


async def end_scene(context: Context) -> Recap:
    async with context.write() as scope:
        tx, game, channel_id = scope.tx, scope.own_game_here(), scope.actor.channel_id
        scene = await scenes.end(tx, game.id, scope.actor.stamp)
        here = rolls.Search(game_id=game.id, channel_id=channel_id, after=scene.after_roll)
        public = replace(here, voided=False)
        recap = Recap(
            game,
            latest=(await rolls.latest(tx, public, ROLLS_SHOWN))[::-1],
            rolls=await rolls.count(tx, public),
            pushes=await rolls.count_pushes(tx, public),
            complications=await rolls.count_complications(tx, public),
            calls=await calls.close(tx, game.id, Closed.SCENE, channel_id),
            gained=scene.gained,
            lost=scene.lost,
        )
        await rolls.close(tx, replace(here, secrets=True), Closed.SCENE)
        return recap
