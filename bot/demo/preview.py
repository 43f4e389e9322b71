"""simcord's page, changed so that typed commands run and their replies are in view.

simcord has no public way to open a form from the message box, to scroll a browser's page, to add a
script or to trust a picture. Every private name of simcord that the demo uses is in this module.
simcord's version is pinned, and the tests of the demo's page fail if one of these names changes.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import simcord
from aiohttp import web
from simcord.preview import Preview
from simcord.preview._actions import _Action
from simcord.preview._pages import _Page
from simcord.preview._server import PreviewServer

from bot.demo import typed
from bot.ui.markup import code, escape
from rules import Refusal


class DemoPreview(Preview):
    """The page of one channel. A line sent from its message box runs as a command."""

    def __init__(
        self,
        env: simcord.Env,
        channel: simcord.ChannelHandle,
        viewers: Sequence[simcord.MemberActor],
        *,
        hints: simcord.WebhookHandle,
        assets: Mapping[str, tuple[str, bytes]],
        port: int,
    ) -> None:
        super().__init__(
            env,
            channel,
            tuple(viewers),
            layout="channel",
            display="responsive",
            width=960,
            height=720,
            locale="en-US",
            timezone="UTC",
            presentation_time=None,
            assets=assets,
            port=port,
        )
        self._server = _ServerWithScript(self, port)
        self._hints = hints
        self._dice_pictures = {picture for _name, picture in assets.values()}

    async def _prepare_asset(
        self, context_id: str | None, asset_id: str, **options: Any
    ) -> tuple[str, bytes, str]:
        """Serve the dice as they are.

        simcord checks each picture in a new process, and again for each viewer. Meanwhile the page
        shows it as broken, and for good if more than eight are waiting.
        """
        _page, asset, content = self._authorized_asset(context_id, asset_id)
        if content in self._dice_pictures:
            return "image/png", content, asset.filename
        return await super()._prepare_asset(context_id, asset_id, **options)

    def _prepare_action(self, page: _Page, kind: str, body: Mapping[str, Any]) -> Any:
        """Check a request from the page, and return the function that carries it out."""
        usual = super()._prepare_action(page, kind, body)
        if kind != "send_message":
            return usual

        async def run_line(action: _Action, cursor: int) -> Any:
            try:
                command = typed.parse(body["content"], {v.name: v for v in self.viewers})
            except Refusal as refused:
                # The line is posted as chat, so that it can be read beside the hint and copied.
                result = await usual(action, cursor)
                hint = await self._hints.send(_hint_text(refused))
                _scroll_to(page, hint.id)
                self._publish_message_pages()
                return result
            running = page.viewer.slash(self.channel, command.name, **command.options)
            return await self._run_interaction_action(
                page, action, cursor, running, republish_all=True
            )

        return run_line

    def _finish_action(
        self, page: _Page, action: _Action, *args: Any, **kwargs: Any
    ) -> dict[str, Any]:
        """After a command, a press or a form, scroll to the last message of its reply."""
        result = super()._finish_action(page, action, *args, **kwargs)
        replies = [int(each["messageId"]) for each in action.outcomes if "messageId" in each]
        if action.interaction and replies:
            _scroll_to(page, max(replies))
        return result


def _scroll_to(page: _Page, message_id: int) -> None:
    # The page scrolls whenever its target changes. Of a tall message, it shows the top.
    page.target_id = page.window_end_id = message_id


def _hint_text(refused: Refusal) -> str:
    return " ".join([escape(refused.message), *(f"Try {code(e)}" for e in refused.examples)])


class _ServerWithScript(PreviewServer):
    """Serves simcord's page with enter.js added."""

    _STATIC_FILES: ClassVar[dict[str, str]] = PreviewServer._STATIC_FILES | {
        "/enter.js": str(Path(__file__).with_name("enter.js").absolute())
    }

    async def _index(self, request: web.Request) -> web.Response:
        page: web.Response = await super()._index(request)
        assert page.text is not None
        page.text = page.text.replace(
            "</body>", '<script type="module" src="/enter.js"></script></body>'
        )
        return page
