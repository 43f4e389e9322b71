"""Creating, choosing, renaming and deleting characters."""

from collections.abc import Mapping
from dataclasses import dataclass

from bot.play import cast
from bot.play.cast import Reach
from bot.play.visit import Table, Visit
from rules import Refusal, Sheet, limits, parse_traits
from rules.sheet_text import add_rating
from rules.text import checked_name, key
from storage import characters, ledgers
from storage.records import Character, Game


@dataclass(frozen=True)
class Profile:
    character: Character
    home: Game | None


@dataclass(frozen=True)
class Troupe:
    characters: list[Character]
    active: Character | None


async def create(
    visit: Visit, name: str, traits: str, ratings: Mapping[str, int | None], npc: bool
) -> Profile:
    """`ratings` are the traits that have options of their own."""
    rated = parse_traits(traits)
    for trait, rating in ratings.items():
        if rating is not None:
            add_rating(rated, trait, rating)
    async with visit.change() as table:
        tx, actor = table.tx, table.actor
        own = await characters.owned(tx, actor.user_id, actor.server_id)
        if len(own) >= limits.CHARACTERS:
            raise Refusal(
                f"You can have up to {limits.CHARACTERS} characters on a server. Delete one first.",
                "/character delete",
            )
        character = await characters.create(
            tx, actor.server_id, actor.user_id, _free(name, own), npc
        )
        character = await ledgers.save_sheet(
            tx, character, Sheet(rated), table.game_id, actor.stamp
        )
        if not npc:
            await characters.choose(tx, character)
        return await _settle_here(table, character)


async def use(visit: Visit, name: str) -> Profile:
    async with visit.change() as table:
        character = await cast.named(table, name)
        await characters.choose(table.tx, character)
        return await _settle_here(table, character)


async def _settle_here(table: Table, character: Character) -> Profile:
    if table.game_id:
        character = await characters.move_home(table.tx, character, table.game_id)
    return Profile(character, await table.game(character.home_id))


async def show(visit: Visit, name: str | None, reach: Reach = Reach.OWN) -> Profile:
    async with visit.look() as table:
        character = await cast.required(table, name, reach)
        return Profile(character, await table.game(character.home_id))


async def troupe(visit: Visit) -> Troupe:
    async with visit.look() as table:
        return Troupe(list((await cast.within(table, Reach.OWN)).values()), table.seat.active)


async def rename(visit: Visit, name: str | None, new_name: str) -> tuple[Character, Character]:
    async with visit.change() as table:
        character = await cast.required(table, name)
        own = await characters.owned(table.tx, character.user_id, character.server_id)
        others = [other for other in own if other.id != character.id]
        return character, await characters.rename(table.tx, character, _free(new_name, others))


async def delete(visit: Visit, character_id: int) -> Character:
    async with visit.change() as table:
        character = await own_by_id(table, character_id)
        await characters.delete(table.tx, character.id)
        return character


async def own_by_id(table: Table, character_id: int) -> Character:
    character, actor = await characters.get(table.tx, character_id), table.actor
    if not character or (character.user_id, character.server_id) != (
        actor.user_id,
        actor.server_id,
    ):
        raise Refusal("That character has been deleted, or is not yours.", "/character list")
    return character


def _free(name: str, taken: list[Character]) -> str:
    name = checked_name(name)
    if key(name) in (cast.NO_CHARACTER, cast.EVERYONE):
        raise Refusal(f"“{name}” has a meaning of its own. Choose another name.")
    if any(key(other.name) == key(name) for other in taken):
        raise Refusal(
            f"You already have a character called {name} here.", f"/character use character:{name}"
        )
    return name
