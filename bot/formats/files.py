"""Writing an export piece by piece, and fitting it to Discord's upload limit.

These functions block. A large file is kept on disk, without a name, so that years of rolls need
not fit in memory and nothing is left behind if the process is killed.
"""

import csv
import io
import json
import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO

from bot.formats import documents, spreadsheet
from bot.formats.documents import Document
from storage.errors import StorageError
from storage.records import Roll

# Whatever the limit for one file, a whole request may not pass 25 MiB.
_LARGEST_FILE = 20 * 2**20
_IN_MEMORY = 2**19
_CHUNK = 2**16

_dump = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def _scratch() -> IO[bytes]:
    return tempfile.SpooledTemporaryFile(_IN_MEMORY, buffering=_CHUNK)


@dataclass(frozen=True)
class File:
    """Something to attach to a reply. Whoever sends it closes its content."""

    name: str
    content: IO[bytes] = field(default_factory=_scratch)
    description: str | None = None

    @property
    def size(self) -> int:
        return self.content.seek(0, io.SEEK_END)

    def write(self, text: str) -> None:
        try:
            self.content.write(text.encode())
        except OSError as error:
            raise _unwritable(error) from error


def json_file(name: str, head: Document, **lists: Iterable[object]) -> File:
    """One object: the fields of `head`, then each list with one item a line."""
    file = File(name)
    file.write(json.dumps(head, ensure_ascii=False, indent=2).removesuffix("\n}"))
    for field_name, items in lists.items():
        file.write(f',\n  "{field_name}": [')
        separator = ""
        for item in items:
            file.write(f"{separator}\n    {_dump(item)}")
            separator = ","
        file.write("\n  ]")
    file.write("\n}\n")
    return file


class RollLog:
    """The CSV file, written while the rolls pass on their way into the JSON."""

    def __init__(self, name: str) -> None:
        self.file = File(name)
        self.file.write("\ufeff")  # Excel needs the byte-order mark to read UTF-8
        self._writer = csv.writer(self.file)
        self._writer.writerow(spreadsheet.COLUMNS)

    def add(self, roll: Roll) -> Document:
        document = documents.roll(roll)
        self._writer.writerow(spreadsheet.row(roll, document))
        return document


def packed(files: list[File], limit: int) -> list[File]:
    """The files as they are if they fit, else one zip, else that zip in numbered parts."""
    limit = min(limit, _LARGEST_FILE)
    with _on_disk():
        if all(file.size <= limit for file in files):
            return files
        archive = File(files[0].name.removesuffix(".json") + ".zip")
        with zipfile.ZipFile(archive.content, "w", zipfile.ZIP_DEFLATED) as zipped:
            for file in files:
                with (
                    file.content,
                    zipped.open(file.name, "w", force_zip64=file.size > 2**30) as member,
                ):
                    file.content.seek(0)
                    shutil.copyfileobj(file.content, member, _CHUNK)
        return [archive] if archive.size <= limit else _split(archive, limit)


def _split(whole: File, limit: int) -> list[File]:
    parts = [File(f"{whole.name}.{n:03}") for n, _ in enumerate(range(0, whole.size, limit), 1)]
    with whole.content:
        whole.content.seek(0)
        for part in parts:
            for written in range(0, limit, _CHUNK):
                part.content.write(whole.content.read(min(_CHUNK, limit - written)))
    return parts


@contextmanager
def _on_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _unwritable(error) from error


def _unwritable(error: OSError) -> StorageError:
    return StorageError(
        f"an export could not be written to the temporary folder ({error.strerror}). "
        "Free some space there, or set TMPDIR to another"
    )
