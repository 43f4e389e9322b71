"""Saying which rolls are wanted."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from sqlalchemy import literal_column, or_

from rules import System
from storage.engine.transaction import Clause
from storage.schema import rolls


@dataclass(frozen=True)
class Search:
    """A field that is None or False does not narrow the search, except for `secrets`."""

    game_id: int | None = None
    outside_games: bool = False
    server_id: int | None = None
    channel_ids: Collection[int] | None = None
    user_id: int | None = None
    involving: int | None = None
    """A user who rolled, or for whom a Storyteller rolled."""
    character_id: int | None = None
    roll_id: int | None = None
    call_id: int | None = None
    system: System | None = None
    voided: bool | None = None
    after: int | None = None
    before: int | None = None
    still_open: bool = False
    with_complications: bool = False
    secrets: bool = False
    """Whether everyone's secret rolls are included."""
    secrets_of: int | None = None
    """Otherwise, the one user whose secret rolls are."""

    def clauses(self) -> Iterator[Clause]:
        for column, wanted in (
            (rolls.c.game_id, self.game_id),
            (rolls.c.server_id, self.server_id),
            (rolls.c.user_id, self.user_id),
            (rolls.c.character_id, self.character_id),
            (rolls.c.call_id, self.call_id),
            (rolls.c.id, self.roll_id),
            (rolls.c.system, self.system),
            (rolls.c.voided, self.voided),
        ):
            if wanted is not None:
                yield column == wanted
        if self.channel_ids is not None:
            yield rolls.c.channel_id.in_(self.channel_ids)
        if self.outside_games:
            yield rolls.c.game_id.is_(None)
        if self.involving is not None:
            yield or_(rolls.c.user_id == self.involving, rolls.c.owner_id == self.involving)
        if self.after is not None:
            yield rolls.c.id > self.after
        if self.before is not None:
            yield rolls.c.id < self.before
        if self.still_open:
            yield rolls.c.closed.is_(None)
        if self.with_complications:
            # A literal, because a partial index cannot be matched to a parameter.
            yield rolls.c.open_complications > literal_column("0")
        if not self.secrets:
            own = [rolls.c.user_id == self.secrets_of] if self.secrets_of else []
            yield or_(~rolls.c.secret, *own)
