"""What SQLite and PostgreSQL both offer: reads, and writes that are locked and durable."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from typing import TypeAlias, TypeVar

from storage.engine.transaction import Tx
from storage.errors import DATABASE_ERRORS, explain

T = TypeVar("T")
Work: TypeAlias = Callable[[Tx], T]

PATIENCE = 10
"""Seconds that a write waits for a lock before it gives up."""


class Database(ABC):
    """Runs a plain function in a transaction, without holding up the event loop.

    The function cannot await, so no transaction ever waits on Discord. If it raises, it is rolled
    back. Every failure of the database itself comes out as a `StorageError`.
    """

    async def read(self, work: Work[T]) -> T:
        """Run it on one consistent view. It waits for no writer."""
        return await _explained(self._read(work))

    async def write(self, server_id: int | None, work: Work[T]) -> T:
        """Run it holding the server's lock, or everyone's. Its changes are on disk on return."""
        return await _explained(self._write(server_id, work))

    async def alter(self, work: Work[T]) -> T:
        """Run a migration, with the whole database to itself."""
        return await _explained(self._alter(work))

    @abstractmethod
    async def _read(self, work: Work[T]) -> T: ...

    @abstractmethod
    async def _write(self, server_id: int | None, work: Work[T]) -> T: ...

    @abstractmethod
    async def _alter(self, work: Work[T]) -> T: ...

    @abstractmethod
    async def aclose(self) -> None: ...


async def _explained(transaction: Awaitable[T]) -> T:
    try:
        return await transaction
    except DATABASE_ERRORS as error:
        raise explain(error) from error
