"""The kinds of column that the schema is made of.

Personal data is declared with `user_id` and `typed`. Forgetting finds it by that.
"""

from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Index, Integer, Table, Text, false
from sqlalchemy import text as sql

# SQLite numbers rows by itself only in a column declared INTEGER, which is 64-bit there anyway.
Id = BigInteger().with_variant(Integer, "sqlite")


def needed(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


def flag(name: str) -> Column[bool]:
    """False unless it is set."""
    return Column(name, Boolean, nullable=False, server_default=false())


def counter(name: str, kind: Any = Integer) -> Column[int]:
    """0 unless it is set."""
    return Column(name, kind, nullable=False, server_default="0")


def link(name: str, table: str, *, ondelete: str | None = None, **options: Any) -> Column[int]:
    return Column(name, Id, ForeignKey(f"{table}.id", ondelete=ondelete), **options)


def user_id(name: str = "user_id", **options: Any) -> Column[int]:
    """A Discord user. When they are forgotten it becomes null, or if it cannot, its row goes."""
    return Column(name, BigInteger, info={"user": True}, **options)


def typed(name: str, by: str = "user_id", **options: Any) -> Column[str]:
    """Text that a user typed. `by` is the column that says who."""
    return Column(name, Text, info={"typed_by": by}, **options)


def stamp() -> tuple[Column[int], ...]:
    """Who, where and when."""
    return user_id(), needed("channel_id", BigInteger), needed("at", BigInteger)


def partial_index(name: str, *columns: str, where: str, unique: bool = False) -> Index:
    """An index of only the rows that need it, which keeps a plain roll's insert cheap."""
    return Index(
        name, *columns, unique=unique, sqlite_where=sql(where), postgresql_where=sql(where)
    )


def user_columns(table: Table) -> list[Column[Any]]:
    return [column for column in table.columns if column.info.get("user")]


def typed_by(user: Column[Any]) -> list[Column[Any]]:
    """The columns that hold what the user in this column typed."""
    return [column for column in user.table.columns if column.info.get("typed_by") == user.name]
