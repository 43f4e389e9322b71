"""The bot's side of one worker."""

import asyncio
import io
import logging
import os
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeAlias

from bot.workers import child, pipe
from bot.workers.child import Done, Failed, Order
from bot.workers.jobs import JobLost, Progress
from storage.errors import StorageError

log = logging.getLogger(__name__)

Report: TypeAlias = Callable[[Progress], None]

_SECRETS = ("DISCORD_TOKEN", "TENFOLD_DATABASE_URL")


class Worker(ABC):
    """Does one job at a time. A thread waits for it, so that the event loop never does."""

    def __init__(self, niceness: int, *modules: str) -> None:
        """It imports these modules at once."""
        self._stopped = False
        self._thread = ThreadPoolExecutor(1, "worker")

    async def do(self, order: Order, report: Report) -> Any:
        loop = asyncio.get_running_loop()

        def heard(progress: Progress) -> None:
            if not answered.done() and not limit.expired():
                limit.reschedule(loop.time() + order.patience)
                report(progress)

        answered = loop.run_in_executor(
            self._thread, self._exchange, order, lambda p: loop.call_soon_threadsafe(heard, p)
        )
        try:
            async with asyncio.timeout(order.patience) as limit:
                answer = await answered
        except (TimeoutError, EOFError, OSError) as error:
            self.stop()
            why = "took too long" if isinstance(error, TimeoutError) else "ended"
            log.warning("A worker process %s, and its job was refused", why)
            raise JobLost from None
        except BaseException:
            self.stop()
            raise
        if isinstance(answer, Done):
            return answer.result
        if isinstance(answer, Failed):
            self.stop()  # it may have run out of memory
            log.error("A worker's job failed\n%s", answer.trace)
            raise JobLost
        raise answer

    @abstractmethod
    def _exchange(self, order: Order, report: Callable[[Progress], object]) -> Any: ...

    @property
    def is_alive(self) -> bool:
        return not self._stopped

    def stop(self) -> None:
        self._stopped = True
        self._thread.shutdown(wait=False)


class ProcessWorker(Worker):
    """A new interpreter, which inherits no lock, socket or memory from the bot.

    `multiprocessing` would import the bot's main module again there, and add a tracking process.
    """

    def __init__(self, niceness: int, *modules: str) -> None:
        super().__init__(niceness)
        settings = {name: value for name, value in os.environ.items() if name not in _SECRETS}
        settings |= {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
        try:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "bot.workers", str(niceness), *modules],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=settings,
            )
        except OSError as error:
            raise StorageError(f"a worker process could not start ({error.strerror})") from error

    def _exchange(self, order: Order, report: Callable[[Progress], object]) -> Any:
        assert self.process.stdin
        assert self.process.stdout
        pipe.send(self.process.stdin, order)
        while isinstance(answer := pipe.receive(self.process.stdout), Progress):
            report(answer)
        return answer

    @property
    def is_alive(self) -> bool:
        return not self._stopped and self.process.poll() is None

    def stop(self) -> None:
        if not self._stopped:
            self.process.kill()
            self._thread.submit(self._bury)
        super().stop()

    def _bury(self) -> None:
        with suppress(OSError), self.process:  # which closes its pipes and waits for it
            pass


class ThreadWorker(Worker):
    """For a simulated Discord, where a start would outweigh the work. All is still pickled."""

    def _exchange(self, order: Order, report: Callable[[Progress], object]) -> Any:
        answers = []

        def say(value: object) -> None:
            if isinstance(value, Progress):
                report(value)
            else:
                answers.append(_through_a_pipe(value))

        child.perform(_through_a_pipe(order), say)
        return answers[0]


def _through_a_pipe(value: object) -> Any:
    stream = io.BytesIO()
    pipe.send(stream, value)
    stream.seek(0)
    return pipe.receive(stream)
