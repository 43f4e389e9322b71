"""The fields of a JSON object from a file, each checked for its type."""

from typing import Any, Self, TypeVar

from rules import Refusal

T = TypeVar("T")

_KINDS = {
    str: "text",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


class Fields:
    """Names are matched whatever their case, and null counts as absent."""

    def __init__(self, value: object, what: str) -> None:
        if not isinstance(value, dict):
            raise Refusal(f"The file does not describe {what} as Tenfold does.")
        self._values = {name.lower(): each for name, each in value.items()}
        self._what = what

    def optional(self, name: str, kind: type[T]) -> T | None:
        value: T | None = self._values.get(name)
        if value is not None and type(value) is not kind:
            raise Refusal(f"In the file, “{name}” of {self._what} must be {_KINDS[kind]}.")
        return value

    def needed(self, name: str, kind: type[T]) -> T:
        value = self.optional(name, kind)
        if value is None:
            raise Refusal(f"In the file, {self._what} has no “{name}”.")
        return value

    def object(self, name: str, what: str) -> Self:
        return type(self)(self._values.get(name), what)

    def objects(self, name: str, what: str) -> list[Self]:
        return [type(self)(each, what) for each in self.optional(name, list) or ()]

    def mapping(self, name: str, kind: type[T]) -> dict[str, T]:
        """An object whose names are data, such as a sheet's traits."""
        values: dict[str, Any] = self.optional(name, dict) or {}
        if any(type(value) is not kind for value in values.values()):
            raise Refusal(f"In the file, each of the “{name}” must be {_KINDS[kind]}.")
        return values
