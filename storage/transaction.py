"""What the query modules can do inside a transaction."""

from collections.abc import AsyncIterator, Sequence
from functools import cache
from typing import Any, TypeAlias

from sqlalchemy import ColumnElement, Executable, Row, Select, Table, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

AnyRow: TypeAlias = Row[*tuple[Any, ...]]
Query: TypeAlias = Select[*tuple[Any, ...]]
Clause: TypeAlias = ColumnElement[bool]

PAGE = 250


@cache
def _insert_into(table: Table) -> Executable:
    return table.insert().returning(*table.primary_key)


class Tx:
    def __init__(self, connection: AsyncConnection) -> None:
        self.connection = connection

    async def rows(self, statement: Executable, **values: Any) -> Sequence[AnyRow]:
        return (await self.connection.execute(statement, values)).all()

    async def tuples(self, statement: Executable, **values: Any) -> Sequence[Sequence[Any]]:
        """Quicker than `rows`, for a statement that is built once. A boolean may come as 0 or 1."""
        return await self.rows(statement, **values)

    async def row(self, statement: Executable, **values: Any) -> AnyRow | None:
        return next(iter(await self.rows(statement, **values)), None)

    async def value(self, statement: Executable, **values: Any) -> Any:
        row = await self.row(statement, **values)
        return row[0] if row else None

    async def count(self, table: Table, *where: Clause) -> int:
        return int(await self.value(select(func.count()).select_from(table).where(*where)))

    async def total(self, column: ColumnElement[Any], *where: Clause) -> int:
        return int(await self.value(select(func.sum(column)).where(*where)) or 0)

    async def pages(self, query: Query, by: ColumnElement[int]) -> AsyncIterator[Sequence[AnyRow]]:
        """A long result, oldest first, in pieces small enough to hold up no one else."""
        last = 0
        while page := await self.rows(query.where(by > last).order_by(by).limit(PAGE)):
            yield page
            last = page[-1].id

    async def insert(self, table: Table, **values: Any) -> int:
        """Add a row, and return the first column of its key."""
        [row] = await self.tuples(_insert_into(table), **values)
        key: int = row[0]
        return key

    async def update(self, table: Table, *where: Clause, **values: Any) -> int:
        """Change rows, and return how many."""
        result = await self.connection.execute(table.update().where(*where).values(values))
        return result.rowcount

    async def delete(self, table: Table, *where: Clause) -> int:
        """Remove rows, and return how many."""
        return (await self.connection.execute(table.delete().where(*where))).rowcount

    async def run_for_each(self, statement: Executable, values: Sequence[dict[str, Any]]) -> None:
        if values:
            await self.connection.execute(statement, values)
