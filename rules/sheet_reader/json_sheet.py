"""A sheet in JSON, flat or nested, rewritten as plain lines."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from rules.sheet_reader.names import Names
from rules.sheet_reader.tables import as_aside, field_line
from rules.sheet_reader.vocabulary import (
    FIELDS,
    GROUP_COLUMNS,
    IDLE_COLUMNS,
    NAME_COLUMNS,
    NAME_LABELS,
    RATED,
    RATING_COLUMNS,
    Role,
)
from rules.text import key

_DEEPEST = 12
_WRAPPERS = {"data", "system", "character"}


@dataclass(frozen=True)
class _Object:
    """Unlike a dict, it keeps a key that is given twice."""

    pairs: list[tuple[str, object]]


def json_lines(text: str, names: Names) -> str | None:
    """The lines that say what the JSON says, or None if the text is not JSON."""
    if not text.lstrip().startswith(("{", "[")):
        return None
    try:
        document = json.loads(
            text, object_pairs_hook=_Object, parse_int=str, parse_float=str, strict=False
        )
    except (ValueError, RecursionError):
        return None
    return "\n".join(_lines("", document, names, 0))


def _lines(label: str, value: object, names: Names, depth: int, top: bool = True) -> Iterator[str]:
    """The lines for one value. `top` is whether a name in it would be the character's."""
    role = names.role(label)
    if depth > _DEEPEST:
        yield f"{label} (nested too deeply to read)"
    elif not isinstance(value, _Object | list):
        text = _flat(value, depth)
        listed = not label or names.is_heading(label)  # as in "skills": "Brawl 3, Drive 2"
        yield f"{label}\n{text}" if listed else field_line(label, text)
    elif role in FIELDS and key(label) not in _WRAPPERS:
        yield f"{label}: {as_aside(_flat(value, depth))}"
    elif isinstance(value, _Object) and (trait := _trait(label, value, names, depth)):
        yield trait
    else:
        titled = bool(label) and key(label) not in _WRAPPERS
        if titled:
            yield f"{label}:"
        pairs = value.pairs if isinstance(value, _Object) else [("", item) for item in value]
        for name, inner in pairs:
            if (titled or not top) and key(name) in NAME_LABELS and isinstance(inner, str):
                yield as_aside(inner)  # the name of a Talent or the like, not the character's
            else:
                yield from _lines(_spaced(name), inner, names, depth + 1, top and not titled)
        if titled:
            yield "Traits"  # ends whatever the label began


def _trait(label: str, value: _Object, names: Names, depth: int) -> str | None:
    """The line for `{"name": "Brawl", "dots": 3}`, or for `{"value": 3}` under its name."""
    if any(names.role(name) in RATED or isinstance(inner, _Object) for name, inner in value.pairs):
        return None
    ratings, notes = [], []
    for name, inner in value.pairs:
        column, text = key(name), _flat(inner, depth)
        if column in RATING_COLUMNS:
            ratings.append(text)
        elif column in NAME_COLUMNS and names.role(label) not in RATED and isinstance(inner, str):
            label = _spaced(text)
        elif text and column not in IDLE_COLUMNS | GROUP_COLUMNS and key(text) != key(label):
            notes.append(as_aside(text))
    if not ratings or not label or names.role(label) is Role.HEADING:
        return None
    return " ".join([field_line(label, " ".join(ratings)), *notes])


def _flat(value: object, depth: int) -> str:
    """Everything in a value, on one line."""
    if depth > _DEEPEST:
        return "…"
    if isinstance(value, _Object):
        return ", ".join(f"{name} {_flat(inner, depth + 1)}" for name, inner in value.pairs)
    if isinstance(value, list):
        return ", ".join(_flat(item, depth + 1) for item in value)
    return "" if value is None else " ".join(str(value).split())


def _spaced(name: str) -> str:
    """`animal_ken` and `animalKen` as words."""
    if re.fullmatch(r"[a-z]+(?:[A-Z][a-z]+)+", name):
        name = re.sub(r"(?=[A-Z])", " ", name).lower()
    return " ".join(name.replace("_", " ").split())
