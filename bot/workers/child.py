"""The worker's side: `python -m bot.workers` does each job that its input brings."""

import faulthandler
import gc
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import IO, Any

from bot.workers import pipe
from bot.workers.jobs import Job, Meter, TooLarge
from rules import Refusal
from storage.errors import StorageError

MOST_MEMORY = 2**30


@dataclass(frozen=True)
class Order:
    job: Job[Any]
    small: bool
    patience: float
    """The seconds that the job may go without a word."""


@dataclass(frozen=True)
class Done:
    result: Any


@dataclass(frozen=True)
class Failed:
    trace: str
    """Without the error's message, which may quote what a user typed."""


def perform(order: Order, say: Callable[[object], None]) -> None:
    """It says each `Progress`, and then `Done`, `Failed`, or an error that is meant for the bot."""
    try:
        say(Done(order.job(Meter(say, small=order.small))))
    except (Refusal, StorageError, TooLarge) as error:
        say(error)
    except Exception as error:
        say(Failed("".join(traceback.format_tb(error.__traceback__)) + type(error).__qualname__))


def _perform_watched(order: Order, output: IO[bytes]) -> None:
    # The bot stops a runaway. But the bot may be dead, with the job too busy in C to notice.
    watch = partial(faulthandler.dump_traceback_later, order.patience + 5, exit=True)

    def say(value: object) -> None:
        watch()
        try:
            pipe.send(output, value)
        except BrokenPipeError:
            os._exit(0)

    watch()
    perform(order, say)
    faulthandler.cancel_dump_traceback_later()


def _give_way(niceness: int) -> None:
    """The bot comes first, for the processor and for memory."""
    if sys.platform != "win32":
        import resource

        os.nice(niceness)
        with suppress(OSError, ValueError):  # the host has set a lower limit, or allows none
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))


def main(niceness: int, modules: list[str]) -> None:
    # Ctrl-C and systemd signal every process, and the bot needs this one to finish its work.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    _give_way(niceness)
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # or a library's print would garble a result
    for module in modules:
        import_module(module)
    gc.set_threshold(50_000, 20, 20)  # nearly all of a job's objects die by their references
    job = None
    while True:
        # Reading goes on during a job, since the end of the input means that the bot has gone.
        try:
            order = pipe.receive(sys.stdin.buffer)
        except EOFError:
            os._exit(0)
        if job:
            job.join()
        job = threading.Thread(target=_perform_watched, args=(order, output), daemon=True)
        job.start()
        del order
