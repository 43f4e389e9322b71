"""What a check found."""

from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    PASSED = "ok"
    FAILED = "FAIL"
    SKIPPED = "skip"


@dataclass(frozen=True)
class Finding:
    """One line of the report. A failure's words include its fix, and none hold a secret."""

    verdict: Verdict
    subject: str
    words: str

    def __str__(self) -> str:
        return f"{self.verdict:<5} {self.subject}: {self.words}."


def passed(subject: str, words: str) -> Finding:
    return Finding(Verdict.PASSED, subject, words)


def failed(subject: str, words: str) -> Finding:
    return Finding(Verdict.FAILED, subject, words)


def skipped(subject: str, words: str) -> Finding:
    return Finding(Verdict.SKIPPED, subject, words)
