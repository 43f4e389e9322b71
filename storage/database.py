"""What SQLite and PostgreSQL both offer: reads, and writes that are locked and durable."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import TypeAlias

from storage.errors import DATABASE_ERRORS, explain
from storage.transaction import Tx

Transaction: TypeAlias = AbstractAsyncContextManager[Tx]

PATIENCE = 10
"""Seconds that a write waits for a lock before it gives up."""


class Database(ABC):
    """Every failure of the database leaves a transaction as a `StorageError`."""

    def read(self) -> Transaction:
        """One consistent view. It waits for no writer."""
        return _explained(self._read())

    def write(self, server_id: int | None) -> Transaction:
        """A transaction that holds the server's lock, or everyone's, before it reads anything.

        When the block has been left without an error, its changes are on disk.
        """
        return _explained(self._write(server_id))

    def alter(self) -> Transaction:
        """A transaction for migrations, with the whole database to itself."""
        return _explained(self._alter())

    @abstractmethod
    def _read(self) -> Transaction: ...

    @abstractmethod
    def _write(self, server_id: int | None) -> Transaction: ...

    @abstractmethod
    def _alter(self) -> Transaction: ...

    @abstractmethod
    async def aclose(self) -> None: ...


@asynccontextmanager
async def _explained(transaction: Transaction) -> AsyncIterator[Tx]:
    try:
        async with transaction as tx:
            yield tx
    except DATABASE_ERRORS as error:
        raise explain(error) from error
