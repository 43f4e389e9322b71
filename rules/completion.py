"""Suggestions for a pool that is being typed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from rules.errors import Refusal
from rules.grammar import outline, parse_line, term_start
from rules.house import DEFAULT_RULES, HouseRules
from rules.lines import PoolContext, read_line
from rules.resolution import as_rolled, dice_for
from rules.sheet import Sheet
from rules.stakes import System
from rules.terms import Vocabulary
from rules.text import key, tidy


@dataclass(frozen=True)
class Completion:
    text: str
    label: str
    """What the text comes to. It is a valid pool too, because pasted commands submit labels."""


def complete(
    typed: str,
    context: PoolContext,
    rules: HouseRules = DEFAULT_RULES,
    most: int = 25,
) -> list[Completion]:
    """What was typed, then the ways to finish its last term that give a pool which can roll."""
    typed = tidy(typed)

    def valid(texts: Iterator[str]) -> Iterator[Completion]:
        for text in texts:
            with suppress(Refusal):
                yield Completion(text, label_of(text, context, rules))

    # What was typed comes first, valid or not, so that Enter never rolls something else.
    first = [next(valid(iter([typed])), Completion(typed, typed))] if typed else []
    others = valid(finishes(typed, Vocabulary(context.sheet or Sheet(), context.skills)))
    fresh = (other for other in others if not first or other.label != first[0].label)
    return first + list(islice(fresh, most - len(first)))


def finishes(typed: str, words: Vocabulary) -> Iterator[str]:
    """The text with its last term completed to each name that fits."""
    try:
        body = outline(typed)
    except Refusal:
        return
    if len(body) < len(typed):  # the intent has begun
        return
    start = term_start(body, words)
    partial = key(body[start:])
    used = {
        name
        for word in re.split("[-+]", body[:start])
        if word.strip()
        for name in words.meant(word)
    }
    for name in words.names if partial else (*words.sheet.saved, *words.sheet.traits):
        if key(name).startswith(partial) and name not in used:
            yield f"{typed[:start]} {name}".strip()


def label_of(text: str, context: PoolContext, rules: HouseRules = DEFAULT_RULES) -> str:
    """What a line comes to."""
    size = read_line(text, context).pool.size
    if context.for_others or context.system is None:
        return text
    line = parse_line(text, context.sheet)
    dice = size if context.system is System.ROLL else dice_for(size, rules)
    total = as_rolled(size, dice)
    stakes = f" vs {line.stakes}" if str(line.stakes) else ""
    simple = line.pool.is_count and size == dice
    label = total + stakes if simple else f"{line.pool}{stakes}: {total}"
    return f"{label} # {line.intent}" if line.intent else label
