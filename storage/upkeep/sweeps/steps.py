"""One part of a sweep: a change to the rows of one table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from sqlalchemy import Table, and_, select

from storage.engine.transaction import Clause, Tx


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

    def next_ids(self, most: int, before: int | None, tx: Tx) -> list[int]:
        """Newest first."""
        row_id = self.table.c.id
        query = select(row_id).where(self.where).order_by(row_id.desc()).limit(most)
        return tx.values(query if before is None else query.where(row_id < before))

    def apply(self, ids: Sequence[int], tx: Tx) -> None:
        if ids:
            # `IS TRUE` keeps the planner to the ids: by `where`, it might visit every row.
            self.change(tx, and_(self.table.c.id.in_(ids), self.where.is_(True)))
