"""Starting, linking, staffing and ending games, and their house rules."""

from dataclasses import dataclass, replace

from bot.play import cast, ground, sight
from bot.play.ground import Where
from bot.play.naming import labelled, pick
from bot.play.visit import Table, Visit, not_storyteller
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


async def start(visit: Visit, name: str | None, where: Where) -> Link:
    async with visit.change() as table:
        return await found(table, name, where)


async def found(table: Table, name: str | None, where: Where) -> Link:
    actor = table.actor
    place, linked = await ground.claim(table, where)
    if linked:
        raise Refusal(
            f"{linked.name} is already played here. End or unlink it first.",
            "/game end",
            f"/game unlink where:{where}",
        )
    name = checked_name(name or tidy(actor.channel_name)[: limits.NAME] or "The game")
    game = await games.create(table.tx, actor.server_id, name, actor.at)
    await games.add_storyteller(table.tx, game.id, actor.user_id)
    await games.link(table.tx, game, place)
    return Link(game, place)


async def link(visit: Visit, name: str, where: Where) -> Link:
    async with visit.change() as table:
        game = await chosen(table, name)
        if not await table.runs(game.id):
            raise Refusal(
                f"Only a Storyteller of {game.name} can link it.", "/game storyteller add"
            )
        place, linked = await ground.claim(table, where)
        if linked == game:
            raise Refusal(f"{game.name} is already linked there.", "/game show")
        await games.link(table.tx, game, place)
        return Link(game, place, linked)


async def unlink(visit: Visit, where: Where) -> Link:
    async with visit.change() as table:
        tx, actor = table.tx, table.actor
        place, linked = await ground.claim(table, where)
        if linked is None:
            raise Refusal(
                "No game is linked to that very place. Choose the right one with the where option.",
                "/game show",
            )
        await games.unlink(tx, actor.server_id, place)
        return Link(linked, place, await games.nearest(tx, actor.server_id, actor.around))


async def show(visit: Visit) -> Overview:
    async with visit.look() as table:
        tx, game = table.tx, table.game_here()
        return Overview(
            game,
            await games.storytellers_of(tx, game.id),
            await games.places_of(tx, game.id),
            await cast.roster(table, game.id, npcs=table.seat.storyteller),
            await calls.count_open(tx, game.id),
            await rolls.count_complications(tx, sight.known_rolls(table)),
        )


async def to_end(visit: Visit, name: str | None) -> Game:
    async with visit.look() as table:
        return await chosen(table, name)


async def end(visit: Visit, game_id: int) -> Game:
    async with visit.change() as table:
        game = await table.game(game_id)
        if game is None or game.server_id != table.actor.server_id or game.ended_at:
            raise Refusal("That game has already ended.")
        await _check_in_charge(table, game)
        await rolls.close(table.tx, rolls.Search(game_id=game.id, secrets=True), Closed.GAME)
        await calls.close(table.tx, game.id, Closed.GAME)
        await games.end(table.tx, game.id, table.actor.at)
        return game


async def add_storyteller(visit: Visit, name: str | None, user_id: int) -> Game:
    async with visit.change() as table:
        game = await chosen(table, name, ended_too=True)
        if user_id in await games.storytellers_of(table.tx, game.id):
            raise Refusal(f"They are already a Storyteller of {game.name}.")
        await games.add_storyteller(table.tx, game.id, user_id)
        return game


async def remove_storyteller(visit: Visit, name: str | None, user_id: int) -> Game:
    async with visit.change() as table:
        game = await chosen(table, name, ended_too=True)
        storytellers = await games.storytellers_of(table.tx, game.id)
        if user_id not in storytellers:
            raise Refusal(f"They are not a Storyteller of {game.name}.", "/game show")
        if len(storytellers) == 1:
            raise Refusal(
                "The last Storyteller cannot be removed. Add another first, or end the game.",
                "/game storyteller add",
                "/game end",
            )
        await games.remove_storyteller(table.tx, game.id, user_id)
        return game


async def rules_here(visit: Visit) -> tuple[Game | None, HouseRules]:
    async with visit.look() as table:
        return table.seat.game, table.rules


async def change_rule(visit: Visit, setting: str, value: str) -> Game:
    async with visit.change() as table:
        game = table.own_game_here()
        game = replace(game, rules=game.rules.changed(setting, value))
        await games.set_rules(table.tx, game.id, game.rules)
    visit.plain = game.rules.cards == "plain"
    return game


async def in_charge_of(table: Table, *, ended_too: bool) -> dict[str, Game]:
    """The games that the actor runs. For a manager, all of the server's."""
    actor = table.actor
    run = await games.on_server(table.tx, actor.server_id, None if actor.manager else actor.user_id)
    return labelled([game for game in run if ended_too or not game.ended_at])


async def chosen(table: Table, name: str | None, *, ended_too: bool = False) -> Game:
    """The game named, or else the one here. The actor must be in charge of it."""
    if name is not None:
        return pick(name, await in_charge_of(table, ended_too=ended_too), "game")
    if table.seat.game is None:
        raise Refusal("No game is linked here. Choose one with the game option.", "/game start")
    await _check_in_charge(table, table.seat.game)
    return table.seat.game


async def _check_in_charge(table: Table, game: Game) -> None:
    if not table.actor.manager and not await table.runs(game.id):
        raise not_storyteller(game)
