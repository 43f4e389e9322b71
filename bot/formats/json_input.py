"""Reading a stranger's JSON file, zipped or not, into typed models."""

import io
import re
import zipfile
import zlib
from itertools import count
from pathlib import PurePosixPath
from typing import Annotated, Any, TypeAlias, TypeVar

import msgspec

from rules import Refusal, limits
from rules.text import tidy

T = TypeVar("T", bound=msgspec.Struct)

LARGEST_UNPACKED = 50 * 2**20
SMALLER_EXPORT = "Export the game again with history:False, which gives just what an import needs."
LONGEST_TEXT = limits.POOL_TERMS * (limits.NAME + limits.NOTE)

Text: TypeAlias = Annotated[str, msgspec.Meta(max_length=LONGEST_TEXT)]
"""A model's string. Tidying a longer one could take minutes."""

_MOST_FIELDS = 10_000
_MOST_BYTES = 2**24
_MOST_VALUES = 400_000
_TOO_MUCH = "That file holds far more than a game or a character can."
_TOO_DEEP = "That file is nested far more deeply than Tenfold's exports."

_NAMES_ARE_DATA = ("rules", "traits", "saved_pools")
_KINDS = {
    "str": "text",
    "int": "a whole number",
    "bool": "true or false",
    "array": "a list",
    "object": "an object",
}


class NotJson(Exception):
    """The text is not JSON at all, or is cut short."""


class _Name(str):
    """A field's name. Having a type of its own takes it through the decoder's hook."""


class JsonObject:
    """A file's one object. A field that is never read, such as years of rolls, is never built."""

    def __init__(self, text: str) -> None:
        seen = count(1)

        def name(_: type, written: str) -> _Name:
            if next(seen) > _MOST_FIELDS:
                raise Refusal(_TOO_MUCH)
            return _Name(written.lower())

        self._fields: dict[_Name, msgspec.Raw] = {}
        try:
            self._fields = msgspec.json.decode(text, type=dict[_Name, msgspec.Raw], dec_hook=name)
        except msgspec.ValidationError:
            pass  # a list or a number, which has no fields
        except ValueError:
            raise NotJson from None
        except RecursionError:
            raise Refusal(_TOO_DEEP) from None

    def read(self, model: type[T]) -> T:
        """The fields that a model names. Their case does not matter, and null counts as absent."""
        try:
            values = {name: self._value(name) for name in model.__struct_fields__}
            return msgspec.convert(_folded(values), model)
        except ValueError as error:
            raise Refusal(_in_plain_words(str(error))) from None
        except RecursionError:
            raise Refusal(_TOO_DEEP) from None

    def _value(self, name: str) -> Any:
        raw = self._fields.get(_Name(name), b"null")
        # Nearly every value follows one of these marks, so they are counted before any is built.
        if len(raw) > _MOST_BYTES or sum(map(bytes(raw).count, b",[{")) > _MOST_VALUES:
            raise Refusal(_TOO_MUCH)
        return msgspec.json.decode(raw)


def _folded(value: Any) -> Any:
    """With the names of fields in lower case, and without the fields that are null."""
    if isinstance(value, list):
        return list(map(_folded, value))
    if not isinstance(value, dict):
        return value
    fields = ((name.lower(), each) for name, each in value.items() if each is not None)
    return {name: each if name in _NAMES_ARE_DATA else _folded(each) for name, each in fields}


def _in_plain_words(error: str) -> str:
    """msgspec says ``Expected `int`, got `str` - at `$.game.bank` ``."""
    problem, _, path = error.partition(" - at ")
    path = path.partition("$")[2].strip(".`").replace("[...]", "")
    path = re.sub(r"\[(\d+)\]", lambda index: f" #{int(index[1]) + 1}", path).replace(".", " › ")
    place = f"“{tidy(path)}”" if path else "the export"
    if "of length" in problem:
        return f"In the file, {place} holds something far longer than Tenfold's exports do."
    if missing := re.match(r"Object missing required field `(\w+)`", problem):
        return f"In the file, {place} has no “{missing[1]}”."
    if (expected := re.match(r"Expected `(\w+)", problem)) and expected[1] in _KINDS:
        each = "each of " if "[...]" in error else ""
        return f"In the file, {each}{place} must be {_KINDS[expected[1]]}."
    return "That file holds a value that Tenfold cannot read, such as a number far too large."


def unzipped(data: bytes) -> bytes:
    """The one JSON file in a zip. Anything but a zip is returned as it is."""
    if not data.startswith(b"PK\x03\x04"):
        return data
    if data.count(b"PK\x01\x02") > 1000:  # each entry of its directory would become an object
        raise Refusal("That zip holds too many files to be one of Tenfold's exports.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            member = _json_member(archive)
            with archive.open(member) as file:
                return file.read(member.file_size)  # with no size, it would unpack up to 1 GB
    except (zipfile.BadZipFile, zlib.error, ArithmeticError, EOFError, RuntimeError, ValueError):
        raise Refusal(
            "That zip is damaged, locked with a password, or only one part of several. "
            + SMALLER_EXPORT
        ) from None


def _json_member(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    names = {member: PurePosixPath(member.filename.lower()) for member in archive.infolist()}
    # macOS adds a hidden twin of each file.
    found = [m for m, name in names.items() if name.suffix == ".json" and name.name[0] != "."]
    if len(found) != 1:
        raise Refusal(f"That zip must hold exactly one JSON file, and it holds {len(found)}.")
    if found[0].file_size > LARGEST_UNPACKED:
        raise Refusal(f"That zip unpacks to over {LARGEST_UNPACKED // 2**20} MB. {SMALLER_EXPORT}")
    if found[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal("That zip is packed in an unusual way. Unpack it, and attach the JSON file.")
    return found[0]
