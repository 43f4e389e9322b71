"""Reading the wanted parts of a stranger's JSON file, in bounded memory."""

import codecs
import io
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from pathlib import PurePosixPath
from typing import IO, Any

import ijson  # type: ignore[import-untyped]

from rules import Refusal
from rules.sheet_reader import encoding_of

LARGEST_UNPACKED = 50 * 2**20
DEEPEST = 20
SMALLER_EXPORT = "Export the game again with history:False, which gives just what an import needs."

_LONGEST_VALUE = 2**18
_MOST_KEPT = 2**23
"""Characters of the wanted parts, where each value also counts for `_COST_OF_A_VALUE`."""
_COST_OF_A_VALUE = 20


class NotJson(Exception):
    """The file is not JSON at all, or is cut short."""


def is_zip(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def top_fields(data: bytes, wanted: Collection[str]) -> dict[str, Any]:
    """The wanted fields of a file that holds one object, zipped or not, whatever their case."""
    try:
        try:
            return _read(_opener(data), None, wanted)
        except UnicodeError:  # as an old editor on Windows saves it
            return _read(_opener(data), "cp1252", wanted)
    except (ijson.JSONError, ValueError, ArithmeticError):
        raise NotJson from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError):
        raise Refusal(
            "That zip is damaged, locked with a password, or only one part of several. "
            + SMALLER_EXPORT
        ) from None


def _opener(data: bytes) -> Callable[[], IO[bytes]]:
    if not is_zip(data):
        return lambda: io.BytesIO(data)
    if data.count(b"PK\x01\x02") > 1000:  # each entry of its directory would become an object
        raise Refusal("That zip holds too many files to be one of Tenfold's exports.")
    archive = zipfile.ZipFile(io.BytesIO(data))
    names = {member: PurePosixPath(member.filename.lower()) for member in archive.infolist()}
    # macOS adds a hidden twin of each file.
    found = [m for m, name in names.items() if name.suffix == ".json" and name.name[0] != "."]
    if len(found) != 1:
        raise Refusal(f"That zip must hold exactly one JSON file, and it holds {len(found)}.")
    if found[0].file_size > LARGEST_UNPACKED:  # zipfile reads no more than a member declares
        raise Refusal(f"That zip unpacks to over {LARGEST_UNPACKED // 2**20} MB. {SMALLER_EXPORT}")
    if found[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal("That zip is packed in an unusual way. Unpack it, and attach the JSON file.")
    return lambda: archive.open(found[0])


class _Utf8:
    """A file in any encoding, as the UTF-8 that the parser takes."""

    def __init__(self, file: IO[bytes], encoding: str) -> None:
        self._file = file
        self._decoder = codecs.getincrementaldecoder(encoding)()
        self.since_last_value = 0

    def read(self, size: int) -> bytes:
        if self.since_last_value > _LONGEST_VALUE:
            raise Refusal("That file holds a value far longer than any in Tenfold's exports.")
        chunk = self._file.read(size)
        self.since_last_value += len(chunk)
        return self._decoder.decode(chunk, final=size > 0 and not chunk).encode()


def _read(
    open_file: Callable[[], IO[bytes]], encoding: str | None, wanted: Collection[str]
) -> dict[str, Any]:
    with open_file() as file:
        encoding = encoding or encoding_of(file.read(64))
    builders: dict[str, Any] = {}
    builder, room = None, _MOST_KEPT
    with open_file() as file:
        for depth, event, value in _events(_Utf8(file, encoding)):
            if depth == 1 and event == "map_key":
                builder = None
                if value.lower() in wanted:
                    builder = builders[value.lower()] = ijson.ObjectBuilder()
            elif builder and depth:
                builder.event(event, value)
                room -= _COST_OF_A_VALUE + (len(value) if isinstance(value, str) else 0)
                if room < 0:
                    raise Refusal("That file holds far more than a game or a character can.")
    return {name: builder.value for name, builder in builders.items()}


def _events(source: _Utf8) -> Iterator[tuple[int, str, Any]]:
    """Each event of the parser, with the depth of the object or list that it is directly in."""
    depth = 0
    for event, value in ijson.basic_parse(source, buf_size=2**14):
        source.since_last_value = 0
        if event in ("end_map", "end_array"):
            depth -= 1
        yield depth, event, value
        if event in ("start_map", "start_array"):
            depth += 1
            if depth > DEEPEST:
                raise Refusal(f"That file is nested more than {DEEPEST} levels deep.")
