"""What autocomplete offers. A suggestion binds no one, so every command checks again."""

from dataclasses import replace

from bot.play import calls, character_lookup, games, visibility
from bot.play.character_lookup import Reach
from bot.play.context import Context
from rules import Sheet, System
from rules.completion import Completion, complete, finishes
from rules.terms import Vocabulary
from rules.text import tidy
from storage import rolls
from storage.records import Roll

MOST = 25


async def pools(context: Context, typed: str, system: System, name: str | None) -> list[Completion]:
    async with context.read() as scope:
        character = await character_lookup.optional(scope, name)
    return complete(typed, system, character.sheet if character else None, scope.rules, MOST)


async def called_pools(context: Context, typed: str) -> list[str]:
    """With no totals, since each player's differs."""
    async with context.read() as scope:
        skills = await calls.skills_in_play(scope, None) if scope.situation.storyteller else []
    return [tidy(typed), *finishes(tidy(typed), Vocabulary(Sheet(), tuple(skills)))]


async def characters(context: Context, reach: Reach, *, everyone: bool = False) -> list[str]:
    async with context.read() as scope:
        found, active = await character_lookup.within(scope, reach), scope.situation.active
        labels = sorted(found, key=lambda label: not active or found[label].id != active.id)
        return (
            [character_lookup.EVERYONE, *labels]
            if everyone and scope.situation.storyteller
            else labels
        )


async def sheet(context: Context, name: str | None) -> Sheet:
    async with context.read() as scope:
        return (await character_lookup.required(scope, name)).sheet


async def game_names(context: Context, *, ended_too: bool) -> list[str]:
    async with context.read() as scope:
        return list(await games.in_charge_of(scope, ended_too=ended_too))


async def rolls_to_rule_on(context: Context, *, with_complications: bool) -> list[Roll]:
    async with context.read() as scope:
        scope.own_game_here()
        search = replace(
            visibility.known_rolls(scope), voided=False, with_complications=with_complications
        )
        return await rolls.latest(scope.tx, search, MOST)
