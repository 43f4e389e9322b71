"""The REST side, and what a test does and sees."""

import asyncio
import json
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from aiohttp import web

from tests.loopback import payloads
from tests.loopback.gateway import Gateway
from tests.loopback.payloads import EPHEMERAL, TOKEN, snowflake

DEADLINE = 3
MESSAGE, DEFER, DEFER_UPDATE, UPDATE = 4, 5, 6, 7


def answer(body, status=200, **headers):
    # discord.py wants this content type exactly, with no charset.
    return web.Response(
        body=json.dumps(body).encode(),
        status=status,
        headers={"Content-Type": "application/json", **headers},
    )


def error(status, code=0):
    return answer({"code": code, "message": "refused", "retry_after": 0.2}, status, Via="loopback")


async def until(condition, patience=30):
    async with asyncio.timeout(patience):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


@dataclass
class Shown:
    id: int
    body: dict
    private: bool

    @property
    def text(self):
        return "".join(
            [
                self.body.get("content") or "",
                *(e["description"] for e in self.body.get("embeds") or ()),
            ]
        )

    @property
    def buttons(self):
        return [
            b["custom_id"] for row in self.body.get("components") or () for b in row["components"]
        ]


@dataclass
class Exchange:
    """One interaction, and all that came back."""

    payload: dict
    sent: float = field(default_factory=time.perf_counter)
    acknowledged: asyncio.Future = field(default_factory=asyncio.Future)
    """The first response's type."""
    seconds: float | None = None
    placeholder: bool | None = None
    """While a deferred message is loading: whether it is private."""
    shown: list[Shown] = field(default_factory=list)

    def show(self, body, private=None):
        if private is None:
            private = bool(body.get("flags", 0) & EPHEMERAL)
        self.shown.append(Shown(snowflake(), body, private))
        return payloads.message(self.shown[-1].id, EPHEMERAL * private)

    def text(self, *, private):
        return "\n".join(each.text for each in self.shown if each.private == private)


class Discord:
    def __init__(self):
        self.gateway = Gateway()
        self.exchanges, self.emojis, self.faults = {}, [], {}
        self.posted = []
        self.connections_left = 1000

    @classmethod
    @asynccontextmanager
    async def serving(cls):
        self, app = cls(), web.Application()
        app.router.add_get("/", self.gateway.handle)
        for method, path, handler in (
            ("GET", "users/@me", self._me),
            ("GET", "oauth2/applications/@me", self._application),
            ("GET", "gateway/bot", self._limits),
            ("PUT", "applications/{app}/commands", self._commands),
            ("*", "applications/{app}/emojis", self._emojis),
            ("POST", "interactions/{id}/{token}/callback", self._callback),
            ("POST", "webhooks/{app}/{token}", self._follow_up),
            ("PATCH", "webhooks/{app}/{token}/messages/@original", self._edit_original),
            ("POST", "channels/{channel}/messages", self._post),
        ):
            app.router.add_route(method, f"/api/{path}", self._faulty(handler))
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        self.port = runner.addresses[0][1]
        self.gateway.url = f"ws://127.0.0.1:{self.port}"
        try:
            yield self
        finally:
            await runner.cleanup()

    def fail(self, route, status, code=0, *, times=1, after_effect=False):
        """Refuse the next requests to a handler, by its name. It may do its work even so."""
        self.faults.setdefault(f"_{route}", []).extend([(status, code, after_effect)] * times)

    def _faulty(self, handler):
        async def handle(request):
            if not self.faults.get(handler.__name__):
                return await handler(request)
            status, code, after_effect = self.faults[handler.__name__].pop(0)
            if after_effect:
                await handler(request)
            return error(status, code)

        return handle

    async def send(self, payload):
        exchange = self.exchanges.setdefault(payload["token"], Exchange(payload))
        await self.gateway.dispatch("INTERACTION_CREATE", payload)
        return exchange

    async def type(self, user_id, command, /, **options):
        return await self.send(payloads.interaction(2, user_id, payloads.command(command, options)))

    async def suggest(self, user_id, command, /, **options):
        data = payloads.command(command, options, focused=next(iter(options)))
        return await self.send(payloads.interaction(4, user_id, data))

    async def press(self, user_id, card):
        payload = payloads.interaction(
            3, user_id, {"custom_id": card.buttons[0], "component_type": 2}
        )
        return await self.send(payload | {"message": payloads.message(card.id)})

    async def ask(self, user_id, command, /, **options):
        """Type a command, and wait for its card."""
        return await card_of(await self.type(user_id, command, **options))

    async def _me(self, request):
        if request.headers["Authorization"] != f"Bot {TOKEN}":
            return error(401)
        return answer(payloads.user(payloads.APPLICATION))

    async def _application(self, _request):
        return answer(payloads.application())

    async def _limits(self, _request):
        limit = {"total": 1000, "remaining": self.connections_left, "reset_after": 3_600_000}
        return answer({"url": self.gateway.url, "shards": 1, "session_start_limit": limit})

    async def _commands(self, _request):
        return answer([])

    async def _emojis(self, request):
        if request.method == "GET":
            return answer({"items": self.emojis})
        self.emojis.append({"id": str(snowflake()), "name": (await request.json())["name"]})
        return answer(self.emojis[-1])

    async def _callback(self, request):
        exchange, body = self.exchanges[request.match_info["token"]], await _body(request)
        if exchange.acknowledged.done():
            return error(400, 40060)
        exchange.seconds = time.perf_counter() - exchange.sent
        if exchange.seconds > DEADLINE:
            return error(404, 10062)
        kind, data, message = body["type"], body.get("data") or {}, None
        if kind in (MESSAGE, UPDATE):
            message = exchange.show(data)
        elif kind == DEFER:
            exchange.placeholder = bool(data.get("flags", 0) & EPHEMERAL)
        exchange.acknowledged.set_result(kind)
        state = {"id": exchange.payload["id"], "response_message_id": message and message["id"]}
        resource = {"resource": {"type": kind, "message": message}} if message else {}
        return answer({"interaction": state, **resource})

    async def _follow_up(self, request):
        exchange = self.exchanges[request.match_info["token"]]
        if not exchange.acknowledged.done():
            return error(404, 10015)
        # The first message after a defer fills its placeholder, and keeps that one's visibility.
        private, exchange.placeholder = exchange.placeholder, None
        return answer(exchange.show(await _body(request), private))

    async def _edit_original(self, request):
        return await self._follow_up(request)

    async def _post(self, request):
        self.posted.append(Shown(snowflake(), await _body(request), private=False))
        return answer(payloads.message(self.posted[-1].id))


async def card_of(exchange):
    """The reply's first real message, however long it takes."""

    def cards():
        return [each for each in exchange.shown if "The result follows" not in each.text]

    await until(cards)
    return cards()[0]


async def _body(request):
    if request.content_type == "application/json":
        return await request.json()
    return json.loads((await request.post())["payload_json"])
