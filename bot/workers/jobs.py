"""What a job is, and what it can tell the bot while it runs."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from rules import Refusal

T = TypeVar("T")

_REPORT_EVERY = 0.5


@dataclass(frozen=True)
class Progress:
    doing: str
    """Such as `Writing the rolls`."""
    done: int
    total: int


class TooLarge(Exception):
    """A job has found that it is not a small one. It starts again among the large."""


class JobLost(Refusal):
    """A job has crashed, or has been stopped for taking too much time or memory."""

    def __init__(self) -> None:
        super().__init__(
            "Tenfold could not finish that, so nothing was changed. Try again. If it keeps "
            "happening, tell whoever hosts the bot."
        )


class Meter:
    """How a job says how large it is, and how far it has come."""

    def __init__(self, report: Callable[[Progress], None] = lambda _: None, *, small: bool = False):
        self._report, self._small = report, small
        self._next_report = 0.0

    def is_large(self) -> None:
        """Say so before the work, since small jobs are waiting behind this one."""
        if self._small:
            raise TooLarge

    def at(self, doing: str, done: int, total: int) -> None:
        if (now := time.monotonic()) >= self._next_report:
            self._next_report = now + _REPORT_EVERY
            self._report(Progress(doing, done, total))

    def counting(self, doing: str, items: Iterable[T], total: int) -> Iterator[T]:
        for done, item in enumerate(items):
            self.at(doing, done, total)
            yield item


Job: TypeAlias = Callable[[Meter], T]
"""It is pickled, as its result is. It must be safe to stop at any moment."""


def unmetered(work: Callable[[], T], _meter: Meter) -> T:
    """For work that is always short."""
    return work()
