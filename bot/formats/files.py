"""A file on its way to or from Discord.

A large one is kept on disk, without a name, so that years of rolls need not fit in memory and
nothing is left behind if the process is killed.
"""

import io
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO, TypeAlias

from storage.errors import StorageError

CHUNK = 2**16
_IN_MEMORY = 2**19

Report: TypeAlias = Callable[[str, int, int], None]
"""Hears what is being done to a file, how much of that is done, and out of how much."""


def _scratch() -> IO[bytes]:
    return tempfile.SpooledTemporaryFile(_IN_MEMORY, buffering=CHUNK)


@dataclass(frozen=True)
class File:
    """Its methods block. Whoever uses it last closes its content."""

    name: str
    content: IO[bytes] = field(default_factory=_scratch)
    description: str | None = None

    @property
    def size(self) -> int:
        return self.content.seek(0, io.SEEK_END)

    def append(self, data: bytes) -> None:
        with on_disk():
            self.content.write(data)
            self.content.flush()

    def chunks(self) -> Iterator[bytes]:
        self.content.seek(0)
        return iter(lambda: self.content.read(CHUNK), b"")


@contextmanager
def on_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"a file could not be written to the temporary folder ({error.strerror}). "
            "Free some space there, or set TMPDIR to another"
        ) from error
