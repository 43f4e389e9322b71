"""HTTP answers, as Discord words them."""

import json

from aiohttp import web


def answer(body, status=200, **headers):
    # discord.py wants this content type exactly, with no charset.
    return web.Response(
        body=json.dumps(body).encode(),
        status=status,
        headers={"Content-Type": "application/json", **headers},
    )


def error(status, code=0, retry_after=0.05, **more):
    body = {"code": code, "message": "refused", "retry_after": retry_after, **more}
    return answer(body, status, Via="loopback")
