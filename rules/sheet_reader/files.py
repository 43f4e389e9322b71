"""A saved file's bytes as text."""

import codecs
import re

from rules.errors import Refusal

# UTF-32 comes first, as its little-endian mark begins with UTF-16's.
_BYTE_ORDER_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)
_SIGNATURES = (
    (rb"%PDF-", "a PDF"),
    (rb"PK\x03\x04.*word/", "a Word document"),
    (rb"PK\x03\x04.*xl/", "an Excel workbook"),
    (rb"PK\x03\x04.*opendocument", "an OpenDocument file"),
    (rb"PK\x03\x04|PK\x05\x06|\x1f\x8b|7z\xbc\xaf|Rar!\x1a", "a compressed archive"),
    (rb"\xd0\xcf\x11\xe0", "a Word or Excel file"),
    (rb"\{\\rtf", "a Rich Text document"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*", "an image"),
    (rb"BM....\x00{4}|\x00...ftyp(?:hei|mif|avif)", "an image"),
    (rb"SQLite format 3\x00", "a database"),
)
_CONTROL_CODES = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SAMPLE = 4096


def encoding_of(start: bytes) -> str:
    """The codec for a file that begins with these bytes. It drops any byte-order mark."""
    for marks, codec in _BYTE_ORDER_MARKS:
        if start.startswith(marks):
            return codec
    start = start[:_SAMPLE]
    # Digits, spaces and Latin letters leave the high bytes of a wide character empty.
    if len(start) >= 4:
        if not any(start[3::4]) and _mostly_empty(start[2::4]):
            return "utf-32-le"
        if not any(start[0::4]) and _mostly_empty(start[1::4]):
            return "utf-32-be"
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if abs(odd - even) * 16 > len(start):
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8-sig"


def decode(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252. Other files are refused."""
    for signature, kind in _SIGNATURES:
        if re.match(signature, data, re.DOTALL):
            raise _not_text(f"This file is {kind}, which Tenfold cannot read.")
    codec = encoding_of(data)
    try:
        text = data.decode(codec)
    except UnicodeDecodeError:
        unmarked = codec == "utf-8-sig" and not data.startswith(codecs.BOM_UTF8)
        text = data.decode("cp1252" if unmarked else codec, errors="replace")
    text = text.rstrip("\0\x1a")  # padding, and the end-of-file mark of old editors
    # One stray code does not make a file binary.
    if (len(_CONTROL_CODES.findall(text[:_SAMPLE])) - 1) * 100 > len(text[:_SAMPLE]):
        raise _not_text("This is a binary file, which Tenfold cannot read.")
    return text


def _mostly_empty(data: bytes) -> bool:
    return data.count(0) * 2 > len(data)


def _not_text(cause: str) -> Refusal:
    return Refusal(f"{cause} Save the sheet as plain text or CSV, or copy its text and paste it.")
