"""What the query modules can do inside a transaction."""

from collections import namedtuple
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Executable,
    Row,
    Select,
    Table,
    bindparam,
    func,
    select,
)

AnyRow: TypeAlias = Row[*tuple[Any, ...]]
Query: TypeAlias = Select[*tuple[Any, ...]]
Clause: TypeAlias = ColumnElement[bool]

PAGE = 250


@dataclass(frozen=True, eq=False)
class Prepared:
    """A statement that is built once and run often. SQLite also compiles it only once."""

    statement: Executable


@cache
def _insert_into(table: Table) -> Prepared:
    return Prepared(table.insert().returning(*table.primary_key))


@cache
def plain_insert_into(table: Table) -> Prepared:
    """An insert that returns nothing."""
    return Prepared(table.insert().inline())


@cache
def _update_of(table: Table) -> Prepared:
    return Prepared(table.update().where(table.c.id == bindparam("row_id")))


@cache
def _addition_to(table: Table, name: str) -> Prepared:
    column, row = table.c[name], table.c.id == bindparam("row_id")
    adding = table.update().where(row).values({name: column + bindparam("amount")})
    return Prepared(adding.returning(column))


class Tx:
    """An open transaction. Its methods block, so it is used only where a `Database` runs it."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def rows(self, statement: Executable | Prepared, /, **values: Any) -> Sequence[AnyRow]:
        if isinstance(statement, Prepared):
            statement = statement.statement
        result = self.connection.execute(statement, values)
        return result.all() if result.returns_rows else []

    def row(self, statement: Executable | Prepared, /, **values: Any) -> AnyRow | None:
        rows = self.rows(statement, **values)
        return rows[0] if rows else None

    def value(self, statement: Executable | Prepared, /, **values: Any) -> Any:
        row = self.row(statement, **values)
        return row[0] if row else None

    def values(self, statement: Executable | Prepared, /, **values: Any) -> list[Any]:
        """The first column of every row."""
        return [row[0] for row in self.rows(statement, **values)]

    def count(self, table: Table, *where: Clause) -> int:
        return int(self.value(select(func.count()).select_from(table).where(*where)))

    def total(self, column: ColumnElement[Any], *where: Clause) -> int:
        return int(self.value(select(func.sum(column)).where(*where)) or 0)

    def pages(self, query: Query) -> Iterator[Sequence[AnyRow]]:
        """A long result in pieces, from one cursor, so that it need not fit in memory."""
        with self.connection.execute(query.execution_options(yield_per=PAGE)) as result:
            # Reading a named tuple's field is several times quicker than reading a Row's.
            make = namedtuple("PagedRow", result.keys(), rename=True)._make  # type: ignore[attr-defined]
            for page in result.partitions():
                yield list(map(make, page))

    def stream(self, query: Query) -> Iterator[AnyRow]:
        for page in self.pages(query):
            yield from page

    def insert(self, table: Table, /, **values: Any) -> int:
        """Add a row. In a table that numbers its rows, the result is its id."""
        key: int = self.rows(_insert_into(table), **values)[0][0]
        return key

    def insert_all(self, table: Table, rows: Sequence[dict[str, Any]]) -> None:
        self.run_for_each(plain_insert_into(table), rows)

    def set(self, table: Table, row_id: int, /, **values: Any) -> None:
        """Change the row that has this id."""
        self.rows(_update_of(table), row_id=row_id, **values)

    def add_to(self, column: Column[Any], row_id: int, amount: int) -> int:
        """Add to a number in the row that has this id, and return the sum."""
        addition = _addition_to(column.table, column.name)
        return int(self.value(addition, row_id=row_id, amount=amount))

    def update(self, table: Table, /, *where: Clause, **values: Any) -> int:
        """Change rows, and return how many."""
        return self.connection.execute(table.update().where(*where).values(values)).rowcount

    def delete(self, table: Table, *where: Clause) -> int:
        """Remove rows, and return how many."""
        return self.connection.execute(table.delete().where(*where)).rowcount

    def run_for_each(self, prepared: Prepared, values: Sequence[dict[str, Any]]) -> None:
        """Run one statement with each set of values. They must all have the same names."""
        if values:
            self.connection.execute(prepared.statement, values)
