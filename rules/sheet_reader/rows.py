"""Puts back the line breaks of a table that was pasted on one line."""

import re

from rules.sheet_reader.names import Names
from rules.sheet_reader.tables import COLUMNS, WIDEST, is_rating, is_row_of_traits
from rules.sheet_reader.vocabulary import FIELDS, RATED, Role
from rules.text import key

_RULE_CELL = re.compile(r" ?:?-{2,}:? ?| ?:-:? ?")
_LONGEST_CELL = 120


def restored(text: str, names: Names) -> str:
    """The text with a line for each row, if it is one line that shows how wide its rows are."""
    if "\n" in text:
        return text
    if "|" in text:
        return _markdown(text)
    for delimiter in "\t;,":
        cells = text.split(delimiter)
        width = _width_of_traits(cells, names) or _width_of_header(cells)
        if width > 1 and len(cells) > width and (len(cells) - 1) % (width - 1) == 0:
            # The last cell of each row has run into the first cell of the next.
            for at in range(width - 1, len(cells) - 1, width - 1):
                cells[at] = "\n".join(_parted(cells, at, names, header=at == width - 1))
            return delimiter.join(cells)
    return text


def _markdown(text: str) -> str:
    """A table's rule has a cell for each column, and a space stands between two rows."""
    cells = text.split("|")
    at = 0
    while at < len(cells):
        width = 0
        while at + width < len(cells) and _RULE_CELL.fullmatch(cells[at + width]):
            width += 1
        if width < 2 or at < width + 2 or cells[at - 1].strip():
            at += max(width, 1)
            continue
        cells[at - width - 2] += "\n"
        at -= 1
        while at < len(cells) and not cells[at].strip():
            cells[at] = "\n"
            at += width + 1
        if at < len(cells):
            cells[at] = f"\n{cells[at]}"
    return "|".join(cells)


def _bare(cell: str) -> str:
    return key(cell).strip('"')


def _width_of_header(cells: list[str]) -> int:
    """The width of a header such as `Trait,Rating,Notes`, or 0."""
    for at, cell in enumerate(cells):
        if _bare(cell) not in COLUMNS:
            return at + 1 if _bare(cell.lstrip().partition(" ")[0]) in COLUMNS else 0
    return 0


def _width_of_traits(cells: list[str], names: Names) -> int:
    """The width of a row of traits that is followed by rows of ratings, or 0."""
    for at, cell in enumerate(cells[:WIDEST]):
        if len(cell) > _LONGEST_CELL:
            break
        shared = " " in cell.lstrip() and names.role(_bare(cell)) is Role.UNKNOWN
        if shared and at > 0 and (len(cells) - 1) % at == 0:
            last, first = _parted(cells, at, names, header=True)
            header = [_bare(name) for name in (*cells[:at], last)]
            row = [_bare(value) for value in (first, *cells[at + 1 : 2 * at])]
            under = [
                value for name, value in zip(header, row, strict=False) if names.role(name) in RATED
            ]
            if is_row_of_traits(header, names) and is_rating(next(filter(None, under), "")):
                return at + 1
        if re.search(r"\d", cell):
            break
    return 0


def _parted(cells: list[str], at: int, names: Names, *, header: bool) -> tuple[str, str]:
    """The end of one row and the start of the next, which share the cell at `at`."""
    cell, first = cells[at], _bare(cells[0])
    left, _, right = cell.rpartition(" ")
    if first and first not in COLUMNS and names.role(first) not in FIELDS:
        return left, right  # the first column is a trait's, so a row begins with a rating
    words = cell.split(" ")
    cuts = [(" ".join(words[:at]), " ".join(words[at:])) for at in range(1, min(len(words), 8))]

    def known(text: str) -> bool:
        return _bare(text) in COLUMNS or names.role(_bare(text)) is not Role.UNKNOWN

    for left, right in cuts:
        if (not left and not header) or is_rating(_bare(left)) or (header and known(left)):
            return left, right
    fitting = (cut for cut in cuts if known(cut[1]) or is_rating(_bare(cut[1])) or not cut[1])
    return next(fitting, cuts[0] if cuts else (cell, ""))
