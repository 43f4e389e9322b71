"""Values on their way between the bot and a worker. A file goes in pieces, beside its pickle."""

import io
import pickle
from typing import IO, Any

from bot.formats.files import File
from rules import Refusal


class _Pickler(pickle.Pickler):
    def __init__(self, stream: IO[bytes]) -> None:
        super().__init__(stream)
        self.files: list[File] = []

    def persistent_id(self, value: object) -> object:
        if not isinstance(value, File):
            return None
        self.files.append(value)
        return value.name, value.description

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, Refusal):  # pickle would call each kind's own __init__ wrongly
            return _refusal, (type(value), value.args), vars(value)
        return NotImplemented


def _refusal(kind: type[Refusal], args: tuple[object, ...]) -> Refusal:
    return kind.__new__(kind, *args)


class _Unpickler(pickle.Unpickler):
    def __init__(self, stream: IO[bytes]) -> None:
        super().__init__(stream)
        self.files: list[File] = []

    def persistent_load(self, named: tuple[str, str | None]) -> File:
        self.files.append(File(named[0], description=named[1]))
        return self.files[-1]


def send(stream: IO[bytes], value: object) -> None:
    """A value that cannot be pickled raises before anything is sent."""
    pickled = io.BytesIO()
    pickler = _Pickler(pickled)
    pickler.dump(value)
    pickle.dump(pickled.getvalue(), stream)
    for file in pickler.files:
        for chunk in file.chunks():
            pickle.dump(chunk, stream)
        pickle.dump(b"", stream)
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    """Raises `EOFError` if the other end has gone."""
    unpickler = _Unpickler(io.BytesIO(_next_bytes(stream)))
    value = unpickler.load()
    for file in unpickler.files:
        while chunk := _next_bytes(stream):
            file.append(chunk)
    return value


def _next_bytes(stream: IO[bytes]) -> bytes:
    try:
        found: bytes = pickle.load(stream)
    except pickle.UnpicklingError:  # it was cut off half-way
        raise EOFError from None
    return found
