import asyncio

import pytest

from bot.service import scheduled
from storage.errors import StorageError


async def test_a_failing_job_keeps_its_pace_and_logs_once_a_minute(monkeypatch, caplog):
    now, tries = 0, []

    async def sleep(seconds):
        nonlocal now
        now += seconds
        if now == 150:
            raise asyncio.CancelledError

    async def job():
        tries.append(now)
        raise StorageError("the disk is full")

    monkeypatch.setattr(scheduled, "sleep", sleep)
    monkeypatch.setattr(scheduled, "monotonic", lambda: now)
    with pytest.raises(asyncio.CancelledError):
        await scheduled.every(1, job)
    assert tries == list(range(150))
    assert caplog.messages == ["Scheduled work failed: the disk is full"] * 3
