"""Taking a game's JSON out of a stranger's zip, without the history that an import passes over."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePosixPath

from bot.formats.files import CHUNK, File
from bot.formats.writing import LARGEST_FILE
from rules import Refusal

LARGEST_UNPACKED = 100 * 2**20
"""Without its history."""
LARGEST_WITH_HISTORY = 2**30
SMALLER_EXPORT = "Export the game again with history:False, which gives just what an import needs."

# JSON has no line break inside a string, so in an export's layout these can be nothing else.
_HISTORY = re.compile(rb'\n  "(?:rolls|rulings|calls|events|[a-z]{1,20}_ledger)": \[(?=\r?\n)')
_LIST_END = re.compile(rb"\n  \]")
_LONGEST_MARK = 64
_MOST_LISTS = 20


def unpacked(file: File, is_large: Callable[[], None]) -> bytearray:
    """The one JSON file in a zip. Anything but a zip is returned as it is."""
    file.content.seek(0)
    if file.content.read(4) != b"PK\x03\x04":
        return _joined(file.chunks())
    # Each entry of its directory would become an object.
    if sum(chunk.count(b"PK\x01\x02") for chunk in file.chunks()) > 1000:
        raise Refusal("That zip holds too many files to be one of Tenfold's exports.")
    try:
        with zipfile.ZipFile(file.content) as archive:
            member = _json_member(archive)
            if member.file_size > 2 * LARGEST_UNPACKED:
                is_large()
            with archive.open(member) as opened:
                chunks = iter(lambda: opened.read(4 * CHUNK), b"")
                # A smaller one stays whole, so that a fault's line number is true.
                whole = member.file_size <= LARGEST_FILE // 4
                return _joined(chunks if whole else without_history(chunks))
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError),
        *(ArithmeticError, RuntimeError, ValueError),
    ):
        raise Refusal(
            "That zip is damaged, locked with a password, or only one part of several. "
            + SMALLER_EXPORT
        ) from None


def _joined(chunks: Iterable[bytes]) -> bytearray:
    data = bytearray()
    for chunk in chunks:
        data += chunk
        if len(data) > LARGEST_UNPACKED:
            raise _too_large(f"{LARGEST_UNPACKED // 2**20} MB")
    return data


def _too_large(size: str) -> Refusal:
    return Refusal(f"That zip unpacks to over {size}. {SMALLER_EXPORT}")


def without_history(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same JSON with its long lists emptied. In another layout, it passes through whole."""
    rest, in_history, lists = b"", False, 0
    for chunk in chunks:
        rest += chunk
        while lists < _MOST_LISTS and (
            mark := (_LIST_END if in_history else _HISTORY).search(rest)
        ):
            if in_history:
                rest, lists = rest[mark.start() :], lists + 1
            else:
                yield rest[: mark.end()]
                rest = rest[mark.end() :]
            in_history = not in_history
        if not in_history:
            yield rest[:-_LONGEST_MARK]
        rest = rest[-_LONGEST_MARK:]
    if not in_history:
        yield rest


def _json_member(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    names = {member: PurePosixPath(member.filename.lower()) for member in archive.infolist()}
    # macOS adds a hidden twin of each file.
    found = [m for m, name in names.items() if name.suffix == ".json" and name.name[0] != "."]
    if len(found) != 1:
        raise Refusal(f"That zip must hold exactly one JSON file, and it holds {len(found)}.")
    if found[0].file_size > LARGEST_WITH_HISTORY:
        raise _too_large(f"{LARGEST_WITH_HISTORY // 2**30} GB")
    if found[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal("That zip is packed in an unusual way. Unpack it, and attach the JSON file.")
    return found[0]
