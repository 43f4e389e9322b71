"""What stops an interaction before it reaches a handler."""

from collections import OrderedDict, deque
from datetime import datetime

from discord.utils import utcnow

from rules import Refusal

WINDOW = 10


class RateLimit:
    """At most `limit` commands or presses from one user in any `WINDOW` seconds. 0 is no limit."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._recent: OrderedDict[int, deque[float]] = OrderedDict()  # the longest idle first

    def check(self, user_id: int, now: float) -> None:
        if not self._limit:
            return
        while self._recent and next(iter(self._recent.values()))[-1] <= now - WINDOW:
            self._recent.popitem(last=False)
        times = self._recent.setdefault(user_id, deque(maxlen=self._limit))
        if len(times) == self._limit and times[0] > now - WINDOW:
            raise Refusal(
                f"That is more than {self._limit} commands or presses in {WINDOW} seconds. "
                "Wait a moment, then try again."
            )
        times.append(now)
        self._recent.move_to_end(user_id)


class RecentIds:
    """Spots a second delivery at once, so that it cannot answer in the first one's place.

    Storage has the last word on writes: this memory is short, and ends with the process.
    """

    def __init__(self, most: int = 2000) -> None:
        self._most = most
        self._seen: OrderedDict[int, None] = OrderedDict()

    def is_new(self, interaction_id: int) -> bool:
        if interaction_id in self._seen:
            return False
        self._seen[interaction_id] = None
        if len(self._seen) > self._most:
            self._seen.popitem(last=False)
        return True


class Clock:
    """Tells how long ago an interaction was made, though the host's clock may be wrong."""

    def __init__(self) -> None:
        self._ahead = 0.0

    def age(self, created_at: datetime) -> float:
        seen = (utcnow() - created_at).total_seconds()
        self._ahead = min(self._ahead, seen)  # nothing arrives before it was made
        return seen - self._ahead

    def was_wrong_by(self, seconds: float) -> None:
        """Discord has taken an answer to an interaction that seemed this old."""
        self._ahead += seconds
