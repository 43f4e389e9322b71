"""Creating, choosing, renaming and deleting characters."""

from collections.abc import Mapping
from dataclasses import dataclass

from bot.play import character_lookup
from bot.play.character_lookup import Reach
from bot.play.context import Context, Scope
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
class OwnCharacters:
    characters: list[Character]
    active: Character | None


async def create(
    context: Context, name: str, traits: str, ratings: Mapping[str, int | None], npc: bool
) -> Profile:
    """`ratings` are the traits that have options of their own."""
    rated = parse_traits(traits)
    for trait, rating in ratings.items():
        if rating is not None:
            add_rating(rated, trait, rating)
    async with context.write() as scope:
        tx, actor = scope.tx, scope.actor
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
            tx, character, Sheet(rated), scope.game_id, actor.stamp
        )
        if not npc:
            await characters.choose(tx, character)
        return await _settle_here(scope, character)


async def use(context: Context, name: str) -> Profile:
    async with context.write() as scope:
        character = await character_lookup.named(scope, name)
        await characters.choose(scope.tx, character)
        return await _settle_here(scope, character)


async def _settle_here(scope: Scope, character: Character) -> Profile:
    if scope.game_id:
        character = await characters.move_home(scope.tx, character, scope.game_id)
    return Profile(character, await scope.game(character.home_id))


async def show(context: Context, name: str | None, reach: Reach = Reach.OWN) -> Profile:
    async with context.read() as scope:
        character = await character_lookup.required(scope, name, reach)
        return Profile(character, await scope.game(character.home_id))


async def own_characters(context: Context) -> OwnCharacters:
    async with context.read() as scope:
        return OwnCharacters(
            list((await character_lookup.within(scope, Reach.OWN)).values()), scope.situation.active
        )


async def rename(context: Context, name: str | None, new_name: str) -> tuple[Character, Character]:
    async with context.write() as scope:
        character = await character_lookup.required(scope, name)
        own = await characters.owned(scope.tx, character.user_id, character.server_id)
        others = [other for other in own if other.id != character.id]
        return character, await characters.rename(scope.tx, character, _free(new_name, others))


async def delete(context: Context, character_id: int) -> Character:
    async with context.write() as scope:
        character = await own_by_id(scope, character_id)
        await characters.delete(scope.tx, character.id)
        return character


async def own_by_id(scope: Scope, character_id: int) -> Character:
    character, actor = await characters.get(scope.tx, character_id), scope.actor
    if not character or (character.user_id, character.server_id) != (
        actor.user_id,
        actor.server_id,
    ):
        raise Refusal("That character has been deleted, or is not yours.", "/character list")
    return character


def _free(name: str, taken: list[Character]) -> str:
    name = checked_name(name)
    if key(name) in (character_lookup.NO_CHARACTER, character_lookup.EVERYONE):
        raise Refusal(f"“{name}” has a meaning of its own. Choose another name.")
    if any(key(other.name) == key(name) for other in taken):
        raise Refusal(
            f"You already have a character called {name} here.", f"/character use character:{name}"
        )
    return name
