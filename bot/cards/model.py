"""What a reply is made of."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum
from typing import TypeAlias

from bot.export.files import File


class Tone(IntEnum):
    """A card's colour. Its words always say the same."""

    NEUTRAL = 0x7C86C8
    BAD = 0xD9534F
    MIXED = 0xE8A33D
    GOOD = 0x3FB67A
    GREAT = 0xF5CD47
    PRESSURE = 0x9B59B6
    MUTED = 0x80848E


class Press(StrEnum):
    """What a button or a form does. Old messages hold these words, so they can never change."""

    PUSH = "push"
    LOG_PUSH = "logpush"
    LOG_PAGE = "log"
    BANK_ROLL = "claim"
    ANSWER = "answer"
    ANSWER_FORM = "answerform"
    HELP = "help"
    EDIT_FORM = "edit"
    VOID_FORM = "void"
    AMEND_FORM = "amend"
    DELETE = "delete"
    END_GAME = "endgame"
    FORGET = "forget"
    CANCEL = "cancel"

    def id(self, *numbers: int | None) -> str:
        """All of a button's state is in its id, so it outlives the process. None is written 0."""
        return ":".join([self.value, *(str(number or 0) for number in numbers)])


class Style(StrEnum):
    MAIN = "primary"
    QUIET = "secondary"
    DANGER = "danger"


@dataclass(frozen=True)
class Button:
    label: str
    id: str
    style: Style = Style.MAIN


@dataclass(frozen=True)
class Art:
    """A line with pictures, and the same line without. `{name}` stands for an emoji."""

    plain: str
    rich: str


@dataclass(frozen=True)
class Footnote:
    """Small print at the foot of a card. Plain text, not markdown."""

    text: str


@dataclass(frozen=True)
class Bars:
    """One panel of a chart. Each series has one value for each label."""

    title: str
    labels: Sequence[str]
    series: Sequence[tuple[str, Sequence[float]]]
    percent: bool = True
    stacked: bool = False
    level: tuple[str, float] | None = None
    """A named line across the bars."""


@dataclass(frozen=True)
class Chart:
    alt_text: str
    panels: Sequence[Bars]


Line: TypeAlias = str | Art | Footnote | None


@dataclass(frozen=True)
class Card:
    lines: Sequence[Line]
    """Discord markdown, with users' text already escaped. None is skipped."""
    tone: Tone | None = Tone.NEUTRAL
    """None makes it a bare message, which a notification shows in full."""
    buttons: Sequence[Button] = ()
    private: bool = False
    ping: int | None = None
    chart: Chart | None = None
    file: File | None = None
    roll_id: int | None = None
    """The roll whose card this is."""

    def without_chart(self) -> "Card":
        return replace(self, chart=None, file=None) if self.chart else self


@dataclass(frozen=True)
class Edit:
    """An older message to bring up to date, if Discord allows it."""

    channel_id: int
    message_id: int
    card: Card


@dataclass(frozen=True)
class Reply:
    cards: Sequence[Card] = ()
    update: Card | None = None
    """Replaces the message whose button was pressed."""
    edits: Sequence[Edit] = ()


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    hint: str | None = None
    value: str | None = None
    required: bool = True
    long: bool = False
    max_length: int | None = None
    choices: Sequence[str] = ()


@dataclass(frozen=True)
class Form:
    title: str
    id: str
    fields: Sequence[Field]


Answer: TypeAlias = Card | Reply | Form
