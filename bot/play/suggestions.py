"""What autocomplete offers. A suggestion binds no one, so every command checks again."""

from dataclasses import replace

from bot.play import calls, cast, games, sight
from bot.play.cast import Reach
from bot.play.visit import Visit
from rules import Sheet, System
from rules.completion import Completion, complete, finishes
from rules.terms import Vocabulary
from rules.text import tidy
from storage import rolls
from storage.records import Roll

MOST = 25


async def pools(visit: Visit, typed: str, system: System, name: str | None) -> list[Completion]:
    async with visit.look() as table:
        character = await cast.optional(table, name)
    return complete(typed, system, character.sheet if character else None, table.rules, MOST)


async def called_pools(visit: Visit, typed: str) -> list[str]:
    """With no totals, since each player's differs."""
    async with visit.look() as table:
        skills = await calls.skills_in_play(table, None) if table.seat.storyteller else []
    return [tidy(typed), *finishes(tidy(typed), Vocabulary(Sheet(), tuple(skills)))]


async def characters(visit: Visit, reach: Reach, *, everyone: bool = False) -> list[str]:
    async with visit.look() as table:
        found, active = await cast.within(table, reach), table.seat.active
        labels = sorted(found, key=lambda label: not active or found[label].id != active.id)
        return [cast.EVERYONE, *labels] if everyone and table.seat.storyteller else labels


async def sheet(visit: Visit, name: str | None) -> Sheet:
    async with visit.look() as table:
        return (await cast.required(table, name)).sheet


async def game_names(visit: Visit, *, ended_too: bool) -> list[str]:
    async with visit.look() as table:
        return list(await games.in_charge_of(table, ended_too=ended_too))


async def rolls_to_rule_on(visit: Visit, *, with_complications: bool) -> list[Roll]:
    async with visit.look() as table:
        table.own_game_here()
        search = replace(
            sight.known_rolls(table), voided=False, with_complications=with_complications
        )
        return await rolls.latest(table.tx, search, MOST)
