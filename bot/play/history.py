"""Looking back: the log, open complications, and a scene's recap."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.play import cast, sight, views
from bot.play.cast import Reach
from bot.play.visit import Table, Visit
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


async def log(visit: Visit, name: str | None) -> Page:
    async with visit.look() as table:
        character = await cast.named(table, name, Reach.SEEN) if name else None
        return await _page(table, character.id if character else None, None)


async def turn_page(visit: Visit, character_id: int | None, before: int | None) -> Page:
    async with visit.look() as table:
        return await _page(table, character_id, before)


async def _page(table: Table, character_id: int | None, before: int | None) -> Page:
    search = replace(sight.known_rolls(table), character_id=character_id, before=before)
    found = await rolls.latest(table.tx, search, LOG_PAGE + 1)
    seen = [await sight.roll_as_seen(table, roll, private=True) for roll in found[:LOG_PAGE]]
    pushable = [roll for roll in seen if await _push_belongs_in_log(table, roll)]
    return Page(table.seat.game, seen, len(found) > len(seen), not before, character_id, pushable)


async def _push_belongs_in_log(table: Table, roll: Roll) -> bool:
    actor = table.actor
    if roll.stamp.user_id != actor.user_id or not isinstance(roll.result, CoreRoll):
        return False
    cardless = roll.secret or (roll.unshown and roll.stamp.channel_id == actor.channel_id)
    return cardless and not (await views.of_roll(table, roll)).push_barred


async def complications(visit: Visit) -> Complications:
    async with visit.look() as table:
        table.game_here()
        search = replace(sight.known_rolls(table), with_complications=True)
        found = await rolls.latest(table.tx, search, ROLLS_SHOWN)
        return Complications(
            [await sight.roll_as_seen(table, roll, private=True) for roll in found],
            await rolls.count_complications(table.tx, search),
        )


async def end_scene(visit: Visit) -> Recap:
    async with visit.change() as table:
        tx, game, channel_id = table.tx, table.own_game_here(), table.actor.channel_id
        scene = await scenes.end(tx, game.id, table.actor.stamp)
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
