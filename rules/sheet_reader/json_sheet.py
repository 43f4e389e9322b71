"""The Attributes and Skills in a sheet's JSON, rewritten as plain lines."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from rules import limits
from rules.errors import Refusal
from rules.sheet_reader.names import TRAITS, Names
from rules.sheet_reader.tables import field_line, is_rating
from rules.sheet_reader.vocabulary import NAME_COLUMNS, NAME_LABELS, RATING_COLUMNS

LARGEST_JSON = 2**20  # bytes

_DEEPEST = 12
_WRAPPERS = ("", "data", "system", "character", "actor")
_OWN_EXPORT = re.compile(r"format\W{1,9}tenfold-(?:character|game|user)", re.IGNORECASE)


class _Object(list[tuple[str, object]]):
    """Unlike a dict, it keeps a key that is given twice."""


@dataclass
class JsonSheet:
    """What one document holds."""

    name: str | None = None
    lines: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    """The names of its other parts."""
    room: int = 5000
    """How many more values may be looked at."""


def refuse_damaged_export(text: str) -> None:
    """Half of an export would pass for a whole sheet, and lose the rest in silence."""
    # Finding the place holds up every other request, so it is not done for the largest games.
    if len(text) <= 4 * LARGEST_JSON and _OWN_EXPORT.search(text):
        _refuse_damaged(text, "export")


def read_json(text: str, names: Names, *, long: bool) -> JsonSheet | None:
    """None if the text is not JSON. Broken JSON is left to be read as text, if it is small."""
    refuse_damaged_export(text)
    if not re.match(r'\s*(?:\{|\[\s*["{\[\]])', text):
        return None
    if len(text.encode(errors="replace")) > LARGEST_JSON:
        raise Refusal(f"That is too long. A sheet in JSON can be up to {LARGEST_JSON // 2**20} MB.")
    if long or text.count("{") > 3:  # as text, its book-keeping would be read too
        _refuse_damaged(text, "sheet")
    try:
        document = json.loads(
            text, object_pairs_hook=_Object, parse_int=str, parse_float=str, strict=False
        )
    except (ValueError, RecursionError):
        return None
    for anywhere in (False, True):  # only the usual places, unless they hold nothing
        sheet = JsonSheet()
        _read("", document, names, sheet, 0, anywhere=anywhere)
        if sheet.lines:
            break
    return sheet


def _refuse_damaged(text: str, what: str) -> None:
    try:
        with suppress(RecursionError):
            json.loads(text, parse_int=str, object_pairs_hook=len)
    except json.JSONDecodeError as error:
        cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        raise Refusal(
            f"That {what} is damaged JSON, at line {error.lineno}, column {error.colno}"
            f"{', where it breaks off' if cut else ''}. Mend it there, or export it again."
        ) from None


def _read(
    label: str, part: object, names: Names, sheet: JsonSheet, depth: int, *, anywhere: bool
) -> None:
    """Read a part of the document, and those inside it that may hold traits."""
    fields = list(islice(_fields(part), sheet.room + 1))
    if len(fields) > sheet.room:
        sheet.unread.append(label or "The rest")
        return
    sheet.room -= len(fields)
    titled = names.is_heading(label)
    holds_traits = titled or any(names.role(name) in TRAITS for name, _ in fields)
    for name, value in fields:
        rating, is_trait = _rating(value), names.role(name) in TRAITS
        is_part = name in _WRAPPERS or names.is_heading(name)
        if name in NAME_LABELS and isinstance(value, str) and not titled:
            sheet.name = sheet.name or value[: 4 * limits.NAME]
        elif isinstance(value, str) and is_part:  # as in "skills": "Brawl 3, Drive 2"
            sheet.lines.append(value)
        elif is_trait or (holds_traits and not is_part and is_rating(rating[:40])):
            sheet.lines.append(field_line(name, rating))
        elif isinstance(value, list) and depth < _DEEPEST and (is_part or titled or anywhere):
            _read(name or label, value, names, sheet, depth + 1, anywhere=anywhere)
        elif value:
            sheet.unread.append(name or label)


def _fields(part: object) -> Iterator[tuple[str, object]]:
    """Named values. A list's `{"name": "Brawl", "dots": 3}` and `["Brawl", 3]` name themselves."""
    if isinstance(part, _Object):
        yield from ((_spaced(name), value) for name, value in part)
        return
    for item in part if isinstance(part, list) else ():
        match item:
            case _Object() if _rating(item):
                name = next((value for name, value in item if name.lower() in NAME_COLUMNS), "")
                yield _spaced(name) if isinstance(name, str) else "", item
            case [str(name), str(rating)] if rating.isdecimal():
                yield _spaced(name), rating
            case _:
                yield "", item


def _rating(value: object) -> str:
    """A plain value, or the likeliest of those in `{"value": 3, "total": 4}`."""
    if isinstance(value, _Object):
        inner = {name.lower(): each for name, each in value}
        value = next((inner[column] for column in RATING_COLUMNS if column in inner), None)
    return " ".join(value.split()) if isinstance(value, str) else ""


def _spaced(name: str) -> str:
    """`animal_ken` and `animalKen` as words. A label such as `Name` loses its capital."""
    name = " ".join(name[: 2 * limits.NAME].replace("_", " ").split())
    if re.fullmatch(r"[a-z]+(?:[A-Z][a-z]+)+", name):
        return re.sub(r"(?=[A-Z])", " ", name).lower()
    return name.lower() if name.lower() in NAME_LABELS + _WRAPPERS else name
