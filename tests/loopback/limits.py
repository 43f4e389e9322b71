"""Discord's rate limits and outages. There are none until a test asks for them."""

import math
import time
from collections import Counter
from dataclasses import dataclass

from tests.loopback.answers import error

# So many requests in so many seconds. Discord states only the first, and sends headers for the
# next two.
GLOBAL, CHANNEL, WEBHOOK, OLD_MESSAGES = (50, 1), (5, 5), (5, 2), (3, 6)


@dataclass
class _Window:
    limit: int
    left: int
    ends: float

    @property
    def reset_after(self):
        return max(0.001, math.ceil((self.ends - time.monotonic()) * 1000) / 1000)

    def take(self):
        self.left -= 1
        return self.left >= 0


class Limits:
    def __init__(self):
        self.second = None
        """How long one of Discord's seconds lasts. None turns the rate limits off."""
        self.old_before = 0
        """Messages with a lower id count as over an hour old."""
        self.outage = None
        """The status that every request gets."""
        self.refused = Counter()
        """How many requests were turned away, by the reason."""
        self._windows = {}

    def use_up_global(self, seconds):
        """As if another process with this token had made the requests."""
        self._windows["global"] = _Window(GLOBAL[0], 0, time.monotonic() + seconds)

    def _window(self, key, limit, seconds):
        now = time.monotonic()
        if key not in self._windows or self._windows[key].ends <= now:
            self._windows[key] = _Window(limit, limit, now + seconds * self.second)
        return self._windows[key]

    async def apply(self, request, handle):
        if self.outage:
            self.refused["outage"] += 1
            return error(self.outage)
        if self.second is None:
            return await handle(request)
        if "Authorization" in request.headers:  # an interaction's requests are exempt
            window = self._window("global", *GLOBAL)
            if not window.take():
                return self._too_many("global", window)
        path = request.match_info
        if "channel" in path:
            name, window = request.method, self._window((request.method, path["channel"]), *CHANNEL)
        elif "app" in path and "token" in path:
            name, window = "webhook", self._window(path["token"], *WEBHOOK)
        else:
            return await handle(request)
        if window.take():
            response = self._if_too_old(path) or await handle(request)
        else:
            response = self._too_many("bucket", window)
        response.headers.update(
            {
                "X-RateLimit-Bucket": name,
                "X-RateLimit-Limit": str(window.limit),
                "X-RateLimit-Remaining": str(max(window.left, 0)),
                "X-RateLimit-Reset": str(time.time() + window.reset_after),
                "X-RateLimit-Reset-After": str(window.reset_after),
            }
        )
        return response

    def _if_too_old(self, path):
        """This limit is in no header, so a client learns of it only by being refused."""
        if "channel" in path and "message" in path and int(path["message"]) < self.old_before:
            window = self._window(("old", path["channel"]), *OLD_MESSAGES)
            if not window.take():
                return self._too_many("old", window, 30046)
        return None

    def _too_many(self, reason, window, code=0):
        self.refused[reason] += 1
        is_global = reason == "global"
        response = error(429, code, window.reset_after, **{"global": is_global})
        response.headers["Retry-After"] = str(math.ceil(window.reset_after))
        response.headers["X-RateLimit-Scope"] = "global" if is_global else "user"
        if is_global:
            response.headers["X-RateLimit-Global"] = "true"
        return response
