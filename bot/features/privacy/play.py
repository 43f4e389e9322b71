"""Handing a user their own data, and forgetting it when they ask."""

import asyncio
from collections.abc import Iterator
from dataclasses import replace

from bot.features.data.exports import amount_alone
from bot.formats import documents, files
from bot.formats.documents import Document
from bot.formats.files import File
from bot.request import visibility
from bot.request.context import Context, reads
from bot.request.scope import Scope
from rules import Refusal
from storage import schema
from storage.queries import (
    calls,
    characters,
    conditions,
    drafts,
    events,
    games,
    ledgers,
    offers,
    rolls,
    rulings,
)
from storage.queries.message_links import CardKind, CardRef
from storage.records import Call, Game, Roll
from storage.upkeep import personal_data
from storage.upkeep.personal_data import about, rows_about


async def export(context: Context) -> list[File]:
    async with context.heavy_job(context.actor.user_id):
        written = await context.read(_file)
        return await asyncio.to_thread(files.packed, [written], context.actor.upload_limit)


def _file(scope: Scope) -> File:
    """Of a record that they share with others, they get no text but their own."""
    tx, me = scope.tx, scope.actor.user_id
    stored = characters.where(tx, about(schema.characters, me))
    head = documents.head("user", scope.now) | {
        "user_id": str(me),
        "storyteller_of": list(map(documents.game, games.run_by(tx, me, None))),
        "characters": [documents.character(c) for c in stored if c.user_id == me],
        "characters_held_by_games": [
            {"id": c.id, "game_id": c.game_id} for c in stored if not c.user_id
        ],
        "active_characters": list(
            map(documents.choice, rows_about(tx, schema.active_characters, me))
        ),
        "help": [
            {"call_id": h.call_id, "name": h.name} for h in rows_about(tx, schema.helpers, me)
        ],
        "offers": list(map(documents.offer, offers.every(tx, about(schema.offers, me)))),
        "drafts": list(map(documents.draft, drafts.every(tx, about(schema.drafts, me)))),
        "conditions": [
            documents.condition(
                c
                if c.stamp.user_id == me
                else replace(c, condition=replace(c.condition, note=None), roll_id=None)
            )
            for c in conditions.where(tx, about(schema.conditions, me))
        ],
    }
    willpower = ledgers.every(tx, schema.willpower_entries, about(schema.willpower_entries, me))
    return files.json_file(
        "tenfold-my-data.json",
        head,
        rolls=_rolls(scope),
        rulings=map(documents.ruling, rulings.every(tx, about(schema.rulings, me))),
        calls=(
            documents.call(_own_part_of_call(c, me), [])
            for c in calls.every(tx, about(schema.calls, me))
        ),
        events=(documents.event(e) for e in events.every(tx, about(schema.events, me))),
        scene_ends=map(documents.stamp, personal_data.scene_ends_by(tx, me)),
        bank_ledger=map(
            documents.entry, ledgers.every(tx, schema.bank_entries, about(schema.bank_entries, me))
        ),
        willpower_ledger=(
            documents.entry(
                replace(e if e.stamp.user_id == me else amount_alone(e), character_name=None)
            )
            for e in willpower
        ),
    )


def _rolls(scope: Scope) -> Iterator[Document]:
    me = scope.actor.user_id
    for roll in rolls.every(scope.tx, about(schema.rolls, me)):
        if roll.stamp.user_id != me and roll.secret:  # a Storyteller's hidden check
            continue
        if roll.stamp.user_id != me:
            roll = _own_part_of_roll(roll, me)
        if roll.npc and roll.game_id:  # its sheet belongs to its game
            roll = replace(roll, pool=roll.pool.without_sheet(), talents=())
        yield documents.roll(roll)


def _own_part_of_roll(roll: Roll, user_id: int) -> Roll:
    """For a roll that someone else made: for them, or in answer to their call."""
    bare, by = visibility.without_text(roll), roll.authors
    return replace(
        bare,
        intent=roll.intent if by.intent == user_id else None,
        price=roll.price if by.price == user_id else None,
        pool=roll.pool if by.pool == user_id and not roll.called_pool else bare.pool,
        called_pool=roll.called_pool if by.pool == user_id else None,
        talents=roll.talents if roll.owner_id == user_id else (),
    )


def _own_part_of_call(call: Call, user_id: int) -> Call:
    by = call.authors
    return replace(
        call,
        pool=call.pool if by.pool == user_id else None,
        intent=call.intent if by.intent == user_id else None,
        price=call.price if by.price == user_id else None,
    )


@reads
def games_run_alone(scope: Scope) -> list[Game]:
    """The running games that would be left with no Storyteller."""
    run = games.run_by(scope.tx, scope.actor.user_id, None)
    return [g for g in run if not g.ended_at and len(games.storytellers_of(scope.tx, g.id)) == 1]


async def forget(context: Context, user_id: int) -> None:
    """Returns when all is gone. After a crash, the next start finishes it."""
    if user_id != context.actor.user_id:
        raise Refusal("That button belongs to someone else.", "/privacy forget")

    def begin(scope: Scope) -> None:
        scope.changed += (
            CardRef(s, CardKind.BOARD, n)
            for s, n in personal_data.boards_showing(scope.tx, user_id)
        )
        personal_data.forget(scope.tx, user_id)

    async with context.heavy_job(user_id):
        await context.write(begin, everywhere=True)
        await context.services.finish_sweeps()
