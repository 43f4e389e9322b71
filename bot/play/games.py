"""Starting, linking, staffing and ending games, and their house rules."""

from dataclasses import dataclass, replace

from bot.play import character_lookup, places, visibility
from bot.play.context import Context, Scope, not_storyteller
from bot.play.naming import labelled, pick
from bot.play.places import Where
from rules import HouseRules, Refusal, limits
from rules.text import checked_name, tidy
from storage import calls, games, rolls
from storage.records import Character, Closed, Game, Place


@dataclass(frozen=True)
class Link:
    game: Game
    place: Place
    other: Game | None = None
    """The game that it replaced, or after unlinking, the one that covers this channel now."""


@dataclass(frozen=True)
class Overview:
    game: Game
    storytellers: list[int]
    places: list[Place]
    roster: list[Character]
    open_calls: int
    open_complications: int


async def start(context: Context, name: str | None, where: Where) -> Link:
    async with context.write() as scope:
        return await found(scope, name, where)


async def found(scope: Scope, name: str | None, where: Where) -> Link:
    actor = scope.actor
    place, linked = await places.check_right(scope, where)
    if linked:
        raise Refusal(
            f"{linked.name} is already played here. End or unlink it first.",
            "/game end",
            f"/game unlink where:{where}",
        )
    name = checked_name(name or tidy(actor.channel_name)[: limits.NAME] or "The game")
    game = await games.create(scope.tx, actor.server_id, name, actor.at)
    await games.add_storyteller(scope.tx, game.id, actor.user_id)
    await games.link(scope.tx, game, place)
    return Link(game, place)


async def link(context: Context, name: str, where: Where) -> Link:
    async with context.write() as scope:
        game = await chosen(scope, name)
        if not await scope.runs(game.id):
            raise Refusal(
                f"Only a Storyteller of {game.name} can link it.", "/game storyteller add"
            )
        place, linked = await places.check_right(scope, where)
        if linked == game:
            raise Refusal(f"{game.name} is already linked there.", "/game show")
        await games.link(scope.tx, game, place)
        return Link(game, place, linked)


async def unlink(context: Context, where: Where) -> Link:
    async with context.write() as scope:
        tx, actor = scope.tx, scope.actor
        place, linked = await places.check_right(scope, where)
        if linked is None:
            raise Refusal(
                "No game is linked to that very place. Choose the right one with the where option.",
                "/game show",
            )
        await games.unlink(tx, actor.server_id, place)
        return Link(linked, place, await games.nearest(tx, actor.server_id, actor.around))


async def show(context: Context) -> Overview:
    async with context.read() as scope:
        tx, game = scope.tx, scope.game_here()
        return Overview(
            game,
            await games.storytellers_of(tx, game.id),
            await games.places_of(tx, game.id),
            await character_lookup.roster(scope, game.id, npcs=scope.situation.storyteller),
            await calls.count_open(tx, game.id),
            await rolls.count_complications(tx, visibility.known_rolls(scope)),
        )


async def to_end(context: Context, name: str | None) -> Game:
    async with context.read() as scope:
        return await chosen(scope, name)


async def end(context: Context, game_id: int) -> Game:
    async with context.write() as scope:
        game = await scope.game(game_id)
        if game is None or game.server_id != scope.actor.server_id or game.ended_at:
            raise Refusal("That game has already ended.")
        await _check_in_charge(scope, game)
        await rolls.close(scope.tx, rolls.Search(game_id=game.id, secrets=True), Closed.GAME)
        await calls.close(scope.tx, game.id, Closed.GAME)
        await games.end(scope.tx, game.id, scope.actor.at)
        return game


async def add_storyteller(context: Context, name: str | None, user_id: int) -> Game:
    async with context.write() as scope:
        game = await chosen(scope, name, ended_too=True)
        if user_id in await games.storytellers_of(scope.tx, game.id):
            raise Refusal(f"They are already a Storyteller of {game.name}.")
        await games.add_storyteller(scope.tx, game.id, user_id)
        return game


async def remove_storyteller(context: Context, name: str | None, user_id: int) -> Game:
    async with context.write() as scope:
        game = await chosen(scope, name, ended_too=True)
        storytellers = await games.storytellers_of(scope.tx, game.id)
        if user_id not in storytellers:
            raise Refusal(f"They are not a Storyteller of {game.name}.", "/game show")
        if len(storytellers) == 1:
            raise Refusal(
                "The last Storyteller cannot be removed. Add another first, or end the game.",
                "/game storyteller add",
                "/game end",
            )
        await games.remove_storyteller(scope.tx, game.id, user_id)
        return game


async def rules_here(context: Context) -> tuple[Game | None, HouseRules]:
    async with context.read() as scope:
        return scope.situation.game, scope.rules


async def change_rule(context: Context, setting: str, value: str) -> Game:
    async with context.write() as scope:
        game = scope.own_game_here()
        game = replace(game, rules=game.rules.changed(setting, value))
        await games.set_rules(scope.tx, game.id, game.rules)
    context.plain = game.rules.cards == "plain"
    return game


async def in_charge_of(scope: Scope, *, ended_too: bool) -> dict[str, Game]:
    """The games that the actor runs. For a manager, all of the server's."""
    actor = scope.actor
    run = await games.on_server(scope.tx, actor.server_id, None if actor.manager else actor.user_id)
    return labelled([game for game in run if ended_too or not game.ended_at])


async def chosen(scope: Scope, name: str | None, *, ended_too: bool = False) -> Game:
    """The game named, or else the one here. The actor must be in charge of it."""
    if name is not None:
        return pick(name, await in_charge_of(scope, ended_too=ended_too), "game")
    if scope.situation.game is None:
        raise Refusal("No game is linked here. Choose one with the game option.", "/game start")
    await _check_in_charge(scope, scope.situation.game)
    return scope.situation.game


async def _check_in_charge(scope: Scope, game: Game) -> None:
    if not scope.actor.manager and not await scope.runs(game.id):
        raise not_storyteller(game)
