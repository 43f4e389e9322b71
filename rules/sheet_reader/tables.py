"""Tables whose header says how to read them, rewritten as plain lines.

A table of names beside ratings needs no help: its bars, commas and tabs are only breaks.
"""

import csv
import re
from collections.abc import Iterator
from itertools import pairwise, product, takewhile, zip_longest

from rules.sheet_reader.glyphs import shape_of
from rules.sheet_reader.markup import GAP
from rules.sheet_reader.names import RATED, Names
from rules.sheet_reader.vocabulary import (
    IDLE_COLUMNS,
    NAME_COLUMNS,
    NAME_LABELS,
    RATING_COLUMNS,
    SPELLED_RATINGS,
)
from rules.text import key

_WIDEST = 200  # columns
_DECIMAL_COMMA = re.compile(r"(?<=[;\t]\d),0+(?![^;\s])")
_QUOTED_CELL = re.compile(r'(?<![^,;\t\n])"[^"]{0,1000}"(?![^,;\t\n])')
_RULE = re.compile(r"[-:=+| \t]*|sep=.")  # or Excel's note of its delimiter
_RATING = re.compile(r"[-+]?[\d●○][\d●○xXoO/., ]*(?:dots?|of 5)?|[xX]{1,5}[oO]{0,4}|[oO]{2,5}")


def field_line(label: str, value: str) -> str:
    """A line that gives a label this value and no other meaning."""
    rating, _, note = value.partition(" (")  # as in `2 (Pistols)`
    if is_rating(rating) or key(rating) in SPELLED_RATINGS:
        value = f"{re.sub(r',0+$', '', rating)} {_aside(note)}"  # less a decimal comma
    elif key(label) not in NAME_LABELS:
        value = _aside(value)
    return f"{label}: {value}" if label else _aside(value)


def rewritten(text: str, names: Names) -> tuple[str, bool]:
    """The text with each table that has a header as one trait a line, and whether it had any."""
    text = _DECIMAL_COMMA.sub("", text)
    text = _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), text)
    text = text if "\n" in text else _with_rows_restored(text, names)
    lines = [line for line in text.split("\n") if not _RULE.fullmatch(line)]
    result: list[str] = []
    at = 0
    while at < len(lines):
        table, used = _table(lines, at, names) or ([lines[at]], 1)
        result += table
        at += used
    return "\n".join(result), result != lines


def _with_rows_restored(text: str, names: Names) -> str:
    """A command's option has spaces for line breaks, but a table's first row gives its width."""
    if rule := re.search(r"(?:\| ?:?-+:? ?){2,200}\|", text):
        return re.sub(rf"((?:\|[^|]*){{{rule[0].count('|') - 1}}}\|) ", r"\1\n", text)
    first_word, wordy = text.partition(" ")[0], re.split(r" \d", text, maxsplit=1)[0]
    for header, mark in product((wordy[:2000], first_word[:2000]), "\t;,"):
        cells, width = [key(cell).strip('"') for cell in header.split(mark)], header.count(mark)
        of_traits = sum(names.role(cell) in RATED for cell in cells) > 1
        is_header = not re.search(r"\d", header) and (of_traits or _is_header(cells))
        if is_header and (header == first_word or of_traits) and text.count(mark) % width == 0:
            last = rf"[^\d{mark}]*(?= \d)|[^ {mark}]*"  # the cell that two rows share
            return re.sub(rf"((?:[^{mark}]*+{mark}){{{width}}}(?:{last}))(?: |$)", r"\1\n", text)
    return text


def _table(lines: list[str], at: int, names: Names) -> tuple[list[str], int] | None:
    """The plain lines for a table that starts at `at`, and how many lines it had."""
    delimiter = next((d for d in "|\t;," if d in lines[at]), None)
    if delimiter is None or lines[at].count(delimiter) > _WIDEST:
        return None
    header = _cells(lines[at], delimiter)
    if any(re.search(r"[\d●•○]", cell) or is_rating(cell) for cell in header):
        return None
    below = (_cells(lines[n], delimiter) for n in range(at + 1, len(lines)))
    rows = takewhile(lambda row: 1 < len(row) <= len(header), below)
    if sum(names.role(cell) in RATED for cell in header) > 1:
        rated = list(takewhile(lambda row: _is_row_of_ratings(row, names), rows))
        if not rated or (delimiter in ";," and len(rated[0]) < len(header)):
            return None
        across = [field_line(*pair) for pair in zip_longest(header, rated[0], fillvalue="")]
        # A further row is another character's, whose ratings must not join these.
        return across + [f"Row {_aside(', '.join(row))}" for row in rated[1:]], 1 + len(rated)
    columns = [key(cell) for cell in header]
    if not _is_header(columns):
        return None
    body = list(takewhile(lambda row: not _is_header(list(map(key, row))), rows))
    return [line for row in body for line in _down(columns, row)], 1 + len(body)


def _down(columns: list[str], row: list[str]) -> Iterator[str]:
    """The lines for one row, which may hold several pairs of name and rating columns."""
    paired = [column for column in columns if column in NAME_COLUMNS + RATING_COLUMNS]
    opening = NAME_COLUMNS if paired[0] in NAME_COLUMNS else paired[:1]
    starts = [at for at, column in enumerate(columns) if column in opening]
    for start, end in pairwise([0, *starts[1:], len(columns)]):
        cells = dict(zip(columns[start:end], row[start:end], strict=False))
        name = next((cells.pop(column) for column in NAME_COLUMNS if column in cells), "")
        rating = next((cells.pop(column) for column in RATING_COLUMNS if cells.get(column)), "")
        notes = [
            _aside(cell)
            for column, cell in cells.items()
            if column not in IDLE_COLUMNS and cell.strip("-0") and cell != rating
        ]
        yield " ".join([field_line(name, rating), *notes])


def _cells(line: str, delimiter: str) -> list[str]:
    """A row's cells, without the quotes of a CSV file or the outer bars of a Markdown table."""
    if delimiter == "|":
        cells = line.strip().removeprefix("|").removesuffix("|").split("|")
    else:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.replace(GAP, "").strip() for cell in cells]


def _is_header(columns: list[str]) -> bool:
    return any(c in NAME_COLUMNS for c in columns) and any(c in RATING_COLUMNS for c in columns)


def _is_row_of_ratings(row: list[str], names: Names) -> bool:
    return any(map(is_rating, row)) and not any(names.role(cell) in RATED for cell in row)


def is_rating(cell: str) -> bool:
    """Whether a cell holds a number or dots, and nothing else."""
    cell = cell.strip("()[]")
    return _RATING.fullmatch(cell if cell.isalnum() else shape_of(cell)) is not None


def _aside(text: str) -> str:
    """The text in brackets, where nothing in it is taken for a trait."""
    text = " ".join(re.sub(r"[()]", " ", text).split())[:190]
    return f"(~{text})" if is_rating(text) else f"({text})" if text else ""
