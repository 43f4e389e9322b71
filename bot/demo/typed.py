"""Reads a typed line as a slash command, which Discord's client does and the simulator does not."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from discord import AppCommandOptionType as OptionType
from discord.app_commands import Command, ContextMenu, Group, Parameter

from bot.features.commands import COMMANDS
from rules import Refusal
from rules.text import either, key, near_miss

EXAMPLE = "/roll 6"

_AnyCommand: TypeAlias = Command[Any, ..., Any]

_LARGEST = 2**53 - 1  # Discord's limit for a number
_BOOLEANS = {"True": True, "False": False}


@dataclass(frozen=True)
class TypedCommand:
    """A command's full name, such as `character create`, and its options for simcord's `slash`."""

    name: str
    options: dict[str, Any]


def parse(line: str, people: Mapping[str, Any]) -> TypedCommand:
    """Read a line such as `/roll 6 secret:True`, or raise a `Refusal` that holds a hint.

    `people` maps each name that a user option accepts to the value that the option then gets.
    """
    line = line.strip()
    if not line.startswith("/"):
        raise Refusal("Tenfold does not read chat. A command starts with a slash.", EXAMPLE)
    command, rest = _find_command(line[1:].split())
    texts = _split_options(command, " ".join(rest))
    options = {}
    for option in command.parameters:
        name = option.display_name
        if name in texts:
            options[name] = _convert(command, option, texts[name], people)
        elif option.required:
            raise _missing(command, option)
    return TypedCommand(command.qualified_name, options)


def _find_command(words: list[str], group: Group | None = None) -> tuple[_AnyCommand, list[str]]:
    """The command that the first words name, and the words after them."""
    offered: Sequence[_AnyCommand | Group | ContextMenu] = group.commands if group else COMMANDS
    by_name = {each.name: each for each in offered if not isinstance(each, ContextMenu)}
    word = words[0].lower() if words else ""
    found = by_name.get(word)
    if isinstance(found, Group):
        return _find_command(words[1:], found)
    if found:
        return found, words[1:]
    if group:
        raise Refusal(f"After /{group.qualified_name}, write {either(by_name)}.")
    close = near_miss(word, by_name)
    advice = f"Did you mean /{close}?" if close else "Type / to see the list."
    raise Refusal(f"Tenfold has no such command. {advice}")


def _split_options(command: _AnyCommand, text: str) -> dict[str, str]:
    """Each option's text. What comes before the first `name:` belongs to the first option."""
    names = [option.display_name for option in command.parameters]
    if not names:
        if text:
            raise Refusal(f"/{command.qualified_name} has no options. Send it on its own.")
        return {}
    label = rf"(?<!\S)({'|'.join(map(re.escape, names))}):"
    unnamed, *named = re.split(label, text, flags=re.IGNORECASE | re.ASCII)
    texts = {names[0]: unnamed} if unnamed else {}
    for written, value in zip(named[::2], named[1::2], strict=True):
        name, last = written.lower(), next(reversed(texts), None)
        if last and _goes_on(texts[last], written):
            texts[last] += f"{written}:{value}"
        elif name in texts:
            raise Refusal(f"The {name} option has two values here. Give it only one.")
        else:
            texts[name] = value
    return {name: value.strip() for name, value in texts.items()}


def _goes_on(value: str, label: str) -> bool:
    """Whether an option's name is just the next item of a list: `Strength: 2, Resolve: 2`."""
    return value.rstrip().endswith((",", ";")) or (":" in value and not label.islower())


def _convert(command: _AnyCommand, option: Parameter, text: str, people: Mapping[str, Any]) -> Any:
    if not text:
        raise _missing(command, option)
    if option.choices:
        return _choice(option, text)
    match option.type:
        case OptionType.string:
            return _string(option, text)
        case OptionType.integer | OptionType.number:
            return _number(option, text)
        case OptionType.boolean:
            return _one_of(option, text, _BOOLEANS)
        case OptionType.user | OptionType.mentionable:
            return _one_of(option, text.removeprefix("@"), people)
        case _:
            raise _cannot_be_typed(command, option)


def _choice(option: Parameter, text: str) -> Any:
    """A choice by its value, its label, or a word that only its label has: 2, 2 Hard or Hard."""
    wanted = key(text)
    for choice in option.choices:
        if wanted in (key(str(choice.value)), key(choice.name)):
            return choice.value
    by_word = [choice for choice in option.choices if wanted in key(choice.name).split()]
    if len(by_word) != 1:
        raise _must_be(option, either(choice.name for choice in option.choices))
    return by_word[0].value


def _one_of(option: Parameter, text: str, values: Mapping[str, Any]) -> Any:
    for name, value in values.items():
        if key(name) == key(text):
            return value
    raise _must_be(option, either(values) if values else "someone in this server")


def _string(option: Parameter, text: str) -> str:
    if option.min_value is not None and len(text) < option.min_value:
        raise _must_be(option, f"at least {option.min_value:,} characters long")
    if option.max_value is not None and len(text) > option.max_value:
        raise _must_be(option, f"at most {option.max_value:,} characters long")
    return text


def _number(option: Parameter, text: str) -> float:
    whole = option.type is OptionType.integer
    kind = "a whole number" if whole else "a number"
    least = -_LARGEST if option.min_value is None else option.min_value
    most = _LARGEST if option.max_value is None else option.max_value
    try:
        number = int(text) if whole else float(text)
    except ValueError:
        number = math.nan
    if least <= number <= most:
        return number
    limited = option.min_value is not None or option.max_value is not None
    raise _must_be(option, f"{kind} from {least:,} to {most:,}" if limited else kind)


def _must_be(option: Parameter, what: str) -> Refusal:
    return Refusal(f"The {option.display_name} option must be {what}.")


def _missing(command: _AnyCommand, option: Parameter) -> Refusal:
    if option.type is OptionType.attachment:
        return _cannot_be_typed(command, option)
    name = option.display_name
    wanted = either(choice.name for choice in option.choices) if option.choices else None
    return Refusal(
        f"/{command.qualified_name} needs a value for {name}. Write {name}: and then the value "
        f"({wanted or option.description})."
    )


def _cannot_be_typed(command: _AnyCommand, option: Parameter) -> Refusal:
    what = "file" if option.type is OptionType.attachment else option.type.name
    return Refusal(
        f"A {what} cannot be typed. Type /{command.qualified_name} and press Tab, then choose the "
        f"{what} in its {option.display_name} option."
    )
