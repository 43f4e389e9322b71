"""Tables whose header says how to read them, rewritten as plain lines.

A table of names beside ratings needs no help: its bars, commas and tabs are only breaks.
"""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from rules.sheet_reader.glyphs import shape_of
from rules.sheet_reader.markup import GAP
from rules.sheet_reader.names import Names
from rules.sheet_reader.vocabulary import (
    ANOTHER_CHARACTER,
    GROUP_COLUMNS,
    IDLE_COLUMNS,
    NAME_COLUMNS,
    NAME_LABELS,
    NOTE_COLUMNS,
    RATED,
    RATING_COLUMNS,
    SPELLED_RATINGS,
)
from rules.text import key

WIDEST = 200  # columns
COLUMNS = NAME_COLUMNS | RATING_COLUMNS | GROUP_COLUMNS | IDLE_COLUMNS | NOTE_COLUMNS | {"#"}

_DELIMITERS = "|\t;,"
_DECIMAL_COMMA = re.compile(r"(?<=[;\t]\d),0+(?![^;\s])")
_QUOTED_CELL = re.compile(r'(?<![^,;\t\n])"[^"]{0,1000}"(?![^,;\t\n])')
_RULE = re.compile(r"[-:=+| \t]*")
_RATING = re.compile(r"[-+]?[\d●○][\d●○xXoO/., ]*(?:dots?|of 5)?|[xX]{1,5}[oO]{0,4}|[oO]{2,5}")


def is_rating(cell: str) -> bool:
    """Whether a cell holds a number or dots, and nothing else."""
    cell = cell.strip("()[]")
    return _RATING.fullmatch(cell if cell.isalnum() else shape_of(cell)) is not None


def as_aside(text: str) -> str:
    """The text in brackets, where nothing in it is taken for a trait."""
    text = " ".join(re.sub(r"[()]", " ", text).split())[:190]
    return f"(~{text})" if is_rating(text) else f"({text})" if text else ""


def field_line(label: str, value: str) -> str:
    """A line that gives a label this value and no other meaning."""
    if is_rating(value):
        value = re.sub(r",0+$", "", value)  # a spreadsheet's decimal comma
    elif key(label) not in NAME_LABELS:
        rating, _, note = value.partition(" ")
        if is_rating(rating) and note.startswith("("):  # as in `2 (Pistols)`
            value = f"{rating} {as_aside(note)}"
        elif key(value) not in SPELLED_RATINGS:
            value = as_aside(value)
    return f"{label}: {value}"


def cells_of(line: str, delimiter: str) -> list[str]:
    """A row's cells, without the quotes of a CSV file or the outer bars of a Markdown table."""
    if delimiter == "|":
        cells = line.strip().removeprefix("|").removesuffix("|").split("|")
    else:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.replace(GAP, "").strip() for cell in cells]


def rewritten(text: str, names: Names) -> str:
    """The text with each table that has a header as one trait a line."""
    text = _DECIMAL_COMMA.sub("", text)
    text = _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), text)
    lines = [line for line in text.split("\n") if not _RULE.fullmatch(line)]
    if lines and re.fullmatch(r"sep=.", lines[0]):  # Excel's note of its delimiter
        del lines[0]
    result: list[str] = []
    at = 0
    while at < len(lines):
        table, used = _table(lines, at, names)
        result += table
        at += used
    return "\n".join(result)


def is_row_of_traits(header: Sequence[str], names: Names) -> bool:
    """Whether the cells name traits, with no ratings among them."""
    if any(re.search(r"[\d●•○]", cell) or is_rating(cell) for cell in header):
        return False
    return sum(names.role(cell) in RATED for cell in header) >= 2


def _table(lines: list[str], at: int, names: Names) -> tuple[list[str], int]:
    """The plain lines for a table that starts at `at`, and how many lines it had."""
    delimiter = next((d for d in _DELIMITERS if d in lines[at]), None)
    if delimiter is None or at + 1 == len(lines) or lines[at].count(delimiter) > WIDEST:
        return [lines[at]], 1
    header = cells_of(lines[at], delimiter)
    columns = [key(cell) for cell in header]
    if is_row_of_traits(header, names):
        row = cells_of(lines[at + 1], delimiter)
        fits = len(row) == len(header) or (delimiter in "|\t" and 1 < len(row) < len(header))
        if fits and _is_row_of_ratings(row, names):
            row += [""] * (len(header) - len(row))
            across = [
                line
                for name, cell in zip(header, row, strict=True)
                for line in _line(name, [cell], [])
            ]
            # A further row is another character's, whose ratings must not join these.
            below = _rows(lines, at + 2, delimiter, len(header))
            others = [
                f"{ANOTHER_CHARACTER}: {as_aside(', '.join(other))}"
                for other in takewhile(lambda other: _is_row_of_ratings(other, names), below)
            ]
            return across + others, 2 + len(others)
    elif NAME_COLUMNS.intersection(columns) and RATING_COLUMNS.intersection(columns):
        rows = list(_rows(lines, at + 1, delimiter, len(header)))
        if rows and not any(map(is_rating, header)):
            return [line for row in rows for line in _down(columns, row)], 1 + len(rows)
    return [lines[at]], 1


def _rows(lines: list[str], start: int, delimiter: str, width: int) -> Iterator[list[str]]:
    for at in range(start, len(lines)):
        row = cells_of(lines[at], delimiter)
        header = {key(cell) for cell in row if cell}
        if not 1 < len(row) <= width or (len(header) > 1 and header <= COLUMNS):
            return
        yield row


def _is_row_of_ratings(row: list[str], names: Names) -> bool:
    return any(map(is_rating, row)) and not any(names.role(cell) in RATED for cell in row)


def _down(columns: list[str], row: list[str]) -> Iterator[str]:
    """The lines for one row, which may hold several pairs of name and rating columns."""
    paired = [column for column in columns if column in NAME_COLUMNS or column in RATING_COLUMNS]
    opening = NAME_COLUMNS if paired[0] in NAME_COLUMNS else RATING_COLUMNS
    name, ratings, notes = None, list[str](), list[str]()
    for column, cell in zip(columns, row, strict=False):
        if column in opening and name is not None:
            yield from _line(name, ratings, notes)
            name, ratings, notes = None, [], []
        if column in NAME_COLUMNS and name is None:
            name = cell
        elif not cell or column in IDLE_COLUMNS or column == "#":
            continue
        elif column in RATING_COLUMNS:
            ratings.append(cell)
        elif column in GROUP_COLUMNS:
            yield "Traits"  # each row says its group, so an earlier row's must not last
            yield f"{cell}:"
        elif cell.strip("-0"):
            notes.append(as_aside(cell))
    yield from _line(name or "", ratings, notes)


def _line(name: str, ratings: list[str], notes: list[str]) -> Iterator[str]:
    if name:
        yield " ".join([field_line(name, " ".join(ratings)), *notes])
    else:  # bare ratings would join the line above
        yield " ".join([*map(as_aside, ratings), *notes])
