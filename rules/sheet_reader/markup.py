"""Removes what Discord, forums and editors wrap around a sheet's text."""

import html
import re
import unicodedata

from rules.text import keyboard_forms

GAP = "`"
"""Stands where markup was, since a name seldom runs across the edge of bold text."""

_INVISIBLE = re.compile(
    r"\x1b\[[\d;]{0,20}m"  # a colour, as in an `ansi` code block
    r"|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\ud800-\udfff\u200b\u200e\u200f\u202a-\u202e"
    r"\u2060-\u2069\ufeff]"
)
_EMOJI_STYLES = re.compile(r"[\u20e3\ufe0e\ufe0f]")
# Bold and italic letters from a "fancy text" generator.
_STYLED_LETTERS = re.compile(r"[\U0001d400-\U0001d7ff]+")
_ENTITY = re.compile(r"&(?:[a-z]{2,6}|#\d{1,6}|#x[0-9a-f]{1,5});", re.IGNORECASE)
_TAG_NAMES = (
    r"b|i|u|p|br|hr|h[1-6]|em|strong|span|div|center|left|right|size|color|font|list|ul|ol|li|"
    r"table|tbody|thead|tr|td|th|quote|code|spoiler|indent|\*"
)
_TAG = re.compile(rf"[\[<](/?)({_TAG_NAMES})(?:[= ][^\[\]<>\n]{{0,80}}|/)?[\]>]", re.IGNORECASE)
_BREAKING_TAGS = {"br", "p", "tr", "li", "div", "*"}
_FENCE = re.compile(r"```(?:(?:json|ya?ml|csv|md|markdown|te?xt|ini|css|diff|fix|ansi)\b)?")
_EMPHASIS = re.compile(r"(?<![^\W_])(?<!\*)(\*{1,3})([^\s*,;|](?:[^\n*]{0,200}[^\s*])?)\1(?!\*)")
_ESCAPE = re.compile(r"\\([^\w\s]|_)")


def printable(text: str) -> str:
    """The text with one kind of line break and of space, and nothing invisible. Tabs stay."""
    text = _INVISIBLE.sub("", "\n".join(text.splitlines()))
    text = re.sub(r"[^\S\n\t]", " ", _FENCE.sub("", text))
    return unicodedata.normalize("NFC", text).strip("\n")


def unfenced(text: str) -> str:
    """The text without a code fence around it. Its lines keep their numbers."""
    inside = text.rstrip().removesuffix("```")
    opening = re.match(r"(\s*)```(?:json\w?|js)?", inside, re.IGNORECASE)
    return opening[1] + inside[opening.end() :] if opening else text


def unescaped(text: str) -> str:
    """The text without Markdown's backslashes."""
    return _ESCAPE.sub(r"\1", text)


def plain(text: str) -> str:
    """Printable text without its Markdown emphasis, BBCode and HTML."""
    text = _ENTITY.sub(lambda found: html.unescape(found[0]), text)
    text = _STYLED_LETTERS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = _TAG.sub(_in_place_of_tag, keyboard_forms(printable(_EMOJI_STYLES.sub("", text))))
    for _ in range(2):  # italics inside bold
        text = _EMPHASIS.sub(rf"{GAP}\2{GAP}", text)
    return re.sub(r"(?<=[^\W\d_])_(?=[^\W_])", " ", unescaped(text))


def _in_place_of_tag(tag: re.Match[str]) -> str:
    closing, name = tag[1], tag[2].lower()
    if name in ("td", "th"):
        return "\t" if closing else ""
    return "\n" if name in _BREAKING_TAGS else GAP
