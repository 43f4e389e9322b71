"""One part of a sweep: a change to the rows of one table."""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from sqlalchemy import Table, and_, select

from storage.engine.transaction import Clause, Query, Tx


@dataclass(frozen=True)
class Step:
    table: Table
    where: Clause
    change: Callable[[Tx, Clause], object]
    """Changes the rows that the clause selects."""

    @classmethod
    def setting(cls, table: Table, where: Clause, /, **values: Any) -> Self:
        return cls(table, where, lambda tx, rows: tx.update(table, rows, **values))

    @classmethod
    def deleting(cls, table: Table, where: Clause) -> Self:
        return cls(table, where, lambda tx, rows: tx.delete(table, rows))

    @property
    def _ids(self) -> Query:
        return select(self.table.c.id).where(self.where).order_by(self.table.c.id.desc())

    def newest_ids(self, most: int, tx: Tx) -> list[int]:
        return tx.values(self._ids.limit(most))

    def all_ids(self, tx: Tx) -> Sequence[int]:
        """Newest first, at eight bytes each."""
        return array("q", (row.id for row in tx.stream(self._ids)))

    def apply(self, ids: Sequence[int], tx: Tx) -> None:
        if ids:
            # `IS TRUE` keeps the planner to the ids: by `where`, it might visit every row.
            self.change(tx, and_(self.table.c.id.in_(ids), self.where.is_(True)))
