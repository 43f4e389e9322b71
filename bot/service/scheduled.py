"""Work that the running bot does by the clock."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta

from discord.utils import time_snowflake

from storage import backups, bot_state, drafts
from storage.database import Database
from storage.errors import StorageError
from storage.sqlite import Sqlite

log = logging.getLogger(__name__)


async def every(seconds: float, job: Callable[[], Awaitable[None]]) -> None:
    """Now and from then on, whatever goes wrong."""
    while True:
        worked = await attempt(job)
        await asyncio.sleep(seconds if worked else max(seconds, 30))  # or it would flood the log


async def attempt(job: Callable[[], Awaitable[None]]) -> bool:
    try:
        await job()
        return True
    except StorageError as error:
        log.error("Scheduled work failed: %s", error)
    except Exception:
        log.exception("Scheduled work failed")
    return False


async def tidy_up(database: Database) -> None:
    now = datetime.now(UTC)
    # Discord redelivers only within minutes, on a resume.
    day_old = time_snowflake(now - timedelta(days=1))
    while await database.write(None, lambda tx: bot_state.drop_interactions_before(tx, day_old)):
        pass
    await database.write(None, lambda tx: drafts.drop_expired(tx, int(now.timestamp())))
    if isinstance(database, Sqlite) and (
        copy := await asyncio.to_thread(backups.daily, database.path, now)
    ):
        log.info("Made today's backup, %s", copy)
