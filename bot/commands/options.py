"""Options that several commands share, and what they suggest while being typed."""

from collections.abc import Awaitable, Callable, Coroutine, Iterable
from enum import StrEnum
from typing import Annotated, Any, TypeAlias

import discord
from discord.app_commands import Choice, Namespace, Range, Transformer

from bot.cards.help import Topic
from bot.cards.history import suggestion
from bot.commands.wiring import dispatcher_of
from bot.play import suggestions
from bot.play.character_lookup import NO_CHARACTER, Reach
from bot.play.context import Context
from bot.play.places import Where
from bot.play.suggestions import MOST
from rules import Consequence, Preference, Risk, System, limits
from rules.stakes import DIFFICULTIES
from rules.text import key

LONGEST = 100  # Discord's limit for a suggestion's label and for its value

Amount = Range[int, 1, limits.AMOUNT]

DIFFICULTY_CHOICES = [
    Choice(name=f"{n} {word.title()}", value=n) for word, n in DIFFICULTIES.items()
]


class _ByValue(Transformer):
    """An enum as a choice of its values. discord.py would show its members' upper-case names."""

    def __init__(self, kind: type[StrEnum]) -> None:
        self._kind = kind

    @property
    def choices(self) -> list[Choice[str | int | float]]:
        return [Choice(name=member.value, value=member.value) for member in self._kind]

    async def transform(self, interaction: discord.Interaction, value: str, /) -> StrEnum:
        return self._kind(value)


RiskOption = Annotated[Risk, _ByValue(Risk)]
ConsequenceOption = Annotated[Consequence, _ByValue(Consequence)]
PreferenceOption = Annotated[Preference, _ByValue(Preference)]
SystemOption = Annotated[System, _ByValue(System)]
TopicOption = Annotated[Topic, _ByValue(Topic)]
WhereOption = Annotated[Where, _ByValue(Where)]

HINTS = {
    "difficulty": "Successes needed (default 1). For more than 3, write vs 4 in the pool",
    "intent": "What the character is trying to do",
    "risk": "How exposed the character is",
    "consequence": "The likely price of a poor or partial result",
    "price": "That price, in the story's own words",
    "character": "Default: your active character",
    "secret": "Only you and the Storytellers can see it",
    "reason": "Why",
    "game": "Default: the game here",
    "where": "Default: here",
    "roll": "Default: the latest public roll here",
}

Choices: TypeAlias = list[Choice[str]]
Suggester: TypeAlias = Callable[[discord.Interaction, str], Coroutine[Any, Any, Choices]]


def hints(*names: str, **own: str) -> dict[str, str]:
    """The descriptions of shared options, and a command's own."""
    return {name: HINTS[name] for name in names} | own


def suggests(find: Callable[[Context, str, Namespace], Awaitable[Choices]]) -> Suggester:
    async def callback(interaction: discord.Interaction, typed: str) -> Choices:
        if len(typed) > LONGEST:
            return []
        found = await dispatcher_of(interaction).suggest(
            interaction, lambda context: find(context, typed, interaction.namespace)
        )
        return [c for c in found if 0 < len(c.value) <= LONGEST and len(c.name) <= LONGEST][:MOST]

    return callback


def matching(labels: Iterable[str], typed: str) -> Choices:
    """The labels that hold what was typed, the closest first."""
    wanted = key(typed)
    found = [label for label in labels if wanted in key(label)]
    found.sort(key=lambda label: (key(label) != wanted, not key(label).startswith(wanted)))
    return [Choice(name=label, value=label) for label in found]


def pools(system: System) -> Suggester:
    async def find(context: Context, typed: str, others: Namespace) -> Choices:
        found = await suggestions.pools(context, typed, system, others.character)
        return [
            Choice(name=c.label if len(c.label) <= LONGEST else c.text, value=c.text) for c in found
        ]

    return suggests(find)


@suggests
async def called_pools(context: Context, typed: str, _others: Namespace) -> Choices:
    return [
        Choice(name=text, value=text) for text in await suggestions.called_pools(context, typed)
    ]


def characters(reach: Reach, *, everyone: bool = False) -> Suggester:
    async def find(context: Context, typed: str, _others: Namespace) -> Choices:
        return matching(await suggestions.characters(context, reach, everyone=everyone), typed)

    return suggests(find)


own_characters = characters(Reach.OWN)


@suggests
async def rollers(context: Context, typed: str, _others: Namespace) -> Choices:
    named = matching(await suggestions.characters(context, Reach.OWN), typed)
    return named[: MOST - 1] + matching([NO_CHARACTER], typed)


def games(*, ended_too: bool) -> Suggester:
    async def find(context: Context, typed: str, _others: Namespace) -> Choices:
        return matching(await suggestions.game_names(context, ended_too=ended_too), typed)

    return suggests(find)


def rolls(*, with_complications: bool) -> Suggester:
    async def find(context: Context, typed: str, _others: Namespace) -> Choices:
        found = await suggestions.rolls_to_rule_on(context, with_complications=with_complications)
        return matching(map(suggestion, found), typed)

    return suggests(find)
