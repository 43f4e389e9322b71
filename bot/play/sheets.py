"""Changing what is on a sheet: traits, Talents and saved pools."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.play import character_lookup
from bot.play.characters import own_by_id
from bot.play.context import Context, Scope
from rules import Refusal, Sheet, Stakes, Talent, limits, parse_line, parse_traits
from rules.sheet_text import EXAMPLE, format_traits
from rules.text import checked_name, checked_note, within
from storage import ledgers
from storage.records import Character


@dataclass(frozen=True)
class SheetChange:
    before: Character
    after: Character
    npc: bool
    """Whether it counts as one: only a Storyteller of its home has NPCs."""


async def _save(scope: Scope, character: Character, sheet: Sheet) -> SheetChange:
    saved = await ledgers.save_sheet(scope.tx, character, sheet, scope.game_id, scope.actor.stamp)
    return SheetChange(character, saved, character.npc and await scope.runs(character.home_id))


async def _change(context: Context, name: str | None, how: Callable[[Sheet], Sheet]) -> SheetChange:
    async with context.write() as scope:
        character = await character_lookup.required(scope, name)
        return await _save(scope, character, how(character.sheet))


async def set_traits(context: Context, name: str | None, text: str) -> SheetChange:
    def merged(sheet: Sheet) -> Sheet:
        traits = parse_traits(text, sheet)
        if not traits:
            raise Refusal("Name at least one trait and its rating.", EXAMPLE)
        return sheet.with_traits({**sheet.traits, **traits})

    return await _change(context, name, merged)


def version_of(sheet: Sheet) -> int:
    """Lets a form notice that the traits it was filled from have changed since."""
    return zlib.crc32(format_traits(sheet.traits).encode())


async def replace_traits(
    context: Context, character_id: int, version: int, text: str
) -> SheetChange:
    async with context.write() as scope:
        character = await own_by_id(scope, character_id)
        sheet = character.sheet
        if version != version_of(sheet):
            raise Refusal("The traits changed while the form was open.", "/character edit")
        return await _save(scope, character, sheet.with_traits(parse_traits(text, sheet)))


async def add_talent(context: Context, name: str | None, talent: Talent) -> SheetChange:
    effect = within(talent.effect, limits.NAME, "An effect")
    if not effect:
        raise Refusal("Name the Talent's effect, in a stock word or your own.", "leverage")
    text = checked_note(talent.text, "A Talent's text")
    checked = replace(talent, name=checked_name(talent.name), effect=effect, text=text)
    return await _change(context, name, lambda sheet: sheet.with_talent(checked))


async def remove_talent(context: Context, name: str | None, talent: str) -> SheetChange:
    return await _change(context, name, lambda sheet: sheet.without_talent(talent))


async def save_pool(context: Context, name: str | None, pool_name: str, text: str) -> SheetChange:
    def with_pool(sheet: Sheet) -> Sheet:
        line = parse_line(text, sheet)
        if line.intent or line.stakes != Stakes():
            raise Refusal(
                "A saved pool holds only dice. Add stakes and intent when you roll it.",
                str(line.pool),
            )
        return sheet.with_saved(pool_name, line.pool)

    return await _change(context, name, with_pool)


async def remove_pool(context: Context, name: str | None, pool_name: str) -> SheetChange:
    return await _change(context, name, lambda sheet: sheet.without_saved(pool_name))
