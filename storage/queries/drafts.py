"""Sheets that have been read, and wait for their player to save them."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from sqlalchemy import select

from rules import Sheet
from storage import codec
from storage.engine.transaction import Clause, Tx
from storage.records import UNSAVED
from storage.schema import drafts

LIFETIME = 24 * 3600
MOST = 20
"""For one user. Their oldest make room."""


class Purpose(StrEnum):
    """What saving a draft does."""

    CREATE = "create"
    IMPORT = "import"
    SET = "set"
    REPLACE = "replace"


@dataclass(frozen=True)
class Draft:
    server_id: int
    user_id: int
    at: int
    purpose: Purpose
    sheet: Sheet
    """The traits that were read. From a file, also Talents and saved pools."""
    editable: str = ""
    name: str = ""
    """For a new character."""
    npc: bool = False
    character_id: int | None = None
    version: int = 0
    """Of the sheet whose traits it replaces."""
    unknown: Sequence[str] = ()
    """Those of its traits that Save without these drops."""
    id: int = UNSAVED


_COLUMNS = ("id", "server_id", "user_id", "at")


def add(tx: Tx, draft: Draft) -> Draft:
    theirs = select(drafts.c.id).where(drafts.c.user_id == draft.user_id)
    tx.delete(drafts, drafts.c.id.in_(theirs.order_by(drafts.c.id.desc()).offset(MOST - 1)))
    content = {name: value for name, value in vars(draft).items() if name not in _COLUMNS}
    draft_id = tx.insert(
        drafts,
        server_id=draft.server_id,
        user_id=draft.user_id,
        at=draft.at,
        content=codec.dump(content | {"sheet": codec.dump_sheet(draft.sheet)}),
    )
    return replace(draft, id=draft_id)


def every(tx: Tx, where: Clause) -> Iterator[Draft]:
    for row in tx.rows(select(drafts).where(where).order_by(drafts.c.id)):
        content = json.loads(row.content)
        content |= {
            "purpose": Purpose(content["purpose"]),
            "sheet": codec.load_sheet(content["sheet"]),
        }
        yield Draft(**{name: getattr(row, name) for name in _COLUMNS}, **content)


def get(tx: Tx, draft_id: int, now: int) -> Draft | None:
    return next(every(tx, (drafts.c.id == draft_id) & (drafts.c.at >= now - LIFETIME)), None)


def delete(tx: Tx, draft_id: int) -> None:
    tx.delete(drafts, drafts.c.id == draft_id)


def drop_expired(tx: Tx, now: int) -> None:
    tx.delete(drafts, drafts.c.at < now - LIFETIME)
