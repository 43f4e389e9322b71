"""Writing an export piece by piece, and fitting it to Discord's upload limit."""

import asyncio
import csv
import json
import tempfile
import zipfile
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

from bot.export import spreadsheet
from bot.export.documents import Document
from storage.records import Roll

# Whatever the limit for one file, a whole request may not pass 25 MiB.
_LARGEST_FILE = 20 * 2**20

_dump = partial(json.dumps, ensure_ascii=False)


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    description: str | None = None


class Bundle:
    """Files in a scratch folder, so that years of rolls need not fit in memory."""

    def __enter__(self) -> Self:
        self._folder = tempfile.TemporaryDirectory(prefix="tenfold-")
        self._paths: list[Path] = []
        return self

    def __exit__(self, *_error: object) -> None:
        self._folder.cleanup()

    def _new(self, name: str) -> Path:
        self._paths.append(Path(self._folder.name, name))
        return self._paths[-1]

    async def add_json(self, name: str, head: Document, **lists: AsyncIterator[Document]) -> None:
        """One object: the fields of `head`, then each list with one item a line."""
        with self._new(name).open("w", encoding="utf-8") as file:
            file.write(_dump(head, indent=2).removesuffix("\n}"))
            for field, items in lists.items():
                file.write(f',\n  "{field}": [')
                separator = ""
                async for item in items:
                    file.write(f"{separator}\n    {_dump(item)}")
                    separator = ","
                file.write("\n  ]")
            file.write("\n}\n")

    async def add_log(self, name: str, rolls: AsyncIterator[Roll]) -> None:
        # Excel needs the byte-order mark to read UTF-8.
        with self._new(name).open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(spreadsheet.COLUMNS)
            async for roll in rolls:
                writer.writerow(spreadsheet.row(roll))

    async def packed(self, limit: int) -> list[File]:
        """The files as they are if they fit, else one zip, else that zip in numbered parts."""
        return await asyncio.to_thread(self._pack, min(limit, _LARGEST_FILE))

    def _pack(self, limit: int) -> list[File]:
        if all(path.stat().st_size <= limit for path in self._paths):
            return [File(path.name, path.read_bytes()) for path in self._paths]
        archive = self._paths[0].with_suffix(".zip")
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
            for path in self._paths:
                zipped.write(path, path.name)
        with archive.open("rb") as file:
            parts = list(iter(partial(file.read, limit), b""))
        if len(parts) == 1:
            return [File(archive.name, parts[0])]
        return [File(f"{archive.name}.{n:03}", part) for n, part in enumerate(parts, 1)]
