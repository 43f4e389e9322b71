"""Keeping cards current: the one place that edits an older message.

Whoever changes something only marks its card. The card is then drawn from what is stored, so the
newest state wins, changes that pile up become one edit, and no reply waits for any of it.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

import discord

from bot.gateway import stored_cards
from bot.gateway.failures import REFUSED, describe
from bot.gateway.messages import BARE, Look, pages
from bot.request.services import Services
from bot.ui.model import Card
from storage.errors import StorageError
from storage.queries.message_links import CardKind, CardRef, MessageLink

log = logging.getLogger(__name__)

BOARD_INTERVAL = 5.0
EDIT_TIMEOUT = 4.0
_TRIES = 3
_REST = 120.0
"""How long a board is left alone after a refusal, unless someone presses it."""
_UNKNOWN_MESSAGE, _MISSING_PERMISSIONS = 10008, 50013


class _Outcome(Enum):
    CURRENT = auto()
    FAILED = auto()
    """It may work at another try."""
    REFUSED = auto()


class _Key(NamedTuple):
    card: CardRef
    private_message: int | None = None
    """A private copy of the card, which only a press on it can reach."""


@dataclass
class _Pending:
    """A card that is out of date, or is on its way to Discord."""

    due: bool = False
    replies: int = 0
    """How many replies that show it are in flight."""
    task: asyncio.Task[None] | None = None
    resting: bool = False
    press: discord.Interaction | None = None
    waiters: list[asyncio.Future[bool]] = field(default_factory=list)


@dataclass
class _Board:
    shows: Card | None = None
    failures: int = 0


class Redrawer:
    """Edits one card at a time, each in a task of its own."""

    def __init__(
        self,
        client: discord.Client,
        services: Services,
        draw: stored_cards.Draw,
        look_for: Callable[[int], Look],
        board_interval: float = BOARD_INTERVAL,
    ) -> None:
        self._client = client
        self._services = services
        self._draw = draw
        self._look_for = look_for
        self._board_interval = board_interval
        self._pending: dict[_Key, _Pending] = {}
        self._boards: defaultdict[int, dict[CardRef, _Board]] = defaultdict(dict)
        self._reading = asyncio.Semaphore(2)  # a burst of redraws must leave readers for requests

    def mark(self, card: CardRef, press: discord.Interaction | None = None) -> None:
        """Have a card drawn again. With `press`, it is edited through that interaction's token."""
        message = press.message if press else None
        key = _Key(card, message.id if message and message.flags.ephemeral else None)
        pending = self._pending.setdefault(key, _Pending())
        pending.due, pending.press = True, press or pending.press
        if press and pending.resting and pending.task:
            pending.task.cancel()
        self._advance(key, pending)

    def mark_boards(self, server_id: int, skipping: Container[CardRef | None] = ()) -> None:
        for card in list(self._boards.get(server_id, ())):
            if card not in skipping:
                self.mark(card)

    def watch_board(self, card: CardRef) -> None:
        self._boards[card.server_id].setdefault(card, _Board())

    def is_stuck(self, card: CardRef) -> bool:
        """Whether Discord refused the last edit of this board."""
        board = self._boards.get(card.server_id, {}).get(card)
        return bool(board and board.failures)

    def outcome_for(self, card: CardRef) -> asyncio.Future[bool]:
        """Whether a card that has just been marked could be edited."""
        waiter: asyncio.Future[bool] = asyncio.Future()
        self._pending[_Key(card)].waiters.append(waiter)
        return waiter

    @contextmanager
    def showing(self, card: Card) -> Iterator[None]:
        """For a reply that shows a card. If anything overtakes it, the card is drawn afterwards."""
        assert card.ref is not None
        if card.ref.kind is CardKind.BOARD:
            self._boards[card.ref.server_id][card.ref] = _Board(replace(card, updated_at=None))
        key = _Key(card.ref)
        pending = self._pending.setdefault(key, _Pending())
        pending.due |= bool(pending.replies or pending.task)
        pending.replies += 1
        try:
            yield
        finally:
            pending.replies -= 1
            self._advance(key, pending)

    async def finish(self, patience: float) -> None:
        """Let the edits that are due go out, and then stop."""
        self._board_interval = 0
        busy = [p.task for p in self._pending.values() if p.task and not p.resting]
        if busy:
            await asyncio.wait(busy, timeout=patience)
        self.stop()

    def stop(self) -> None:
        for pending in list(self._pending.values()):
            pending.due = False
            if pending.task:
                pending.task.cancel()

    def _advance(self, key: _Key, pending: _Pending) -> None:
        if pending.task or pending.replies:
            return
        if not pending.due:
            del self._pending[key]
            return

        def ended(_task: object) -> None:
            pending.task, pending.resting = None, False
            self._advance(key, pending)

        pending.task = asyncio.create_task(self._keep_current(key, pending))
        pending.task.add_done_callback(ended)

    async def _keep_current(self, key: _Key, pending: _Pending) -> None:
        card, failures = key.card, 0
        while pending.due and not pending.replies:
            pending.due, waiters, pending.waiters = False, pending.waiters, []
            outcome, press, pending.press = _Outcome.FAILED, pending.press, None
            try:
                outcome = await self._redraw(key, press)
            except StorageError as error:
                log.error("A card could not be drawn again: %s", error)
            except Exception:
                log.exception("A card could not be drawn again")
            finally:
                for waiter in waiters:
                    if not waiter.done():
                        waiter.set_result(outcome is _Outcome.CURRENT)
            failures = 0 if outcome is _Outcome.CURRENT else failures + 1
            if board := self._boards.get(card.server_id, {}).get(card):
                await self._pause_board(board, pending, outcome)
            elif outcome is _Outcome.FAILED and failures < _TRIES:
                pending.due, pending.press = True, pending.press or press

    async def _pause_board(self, board: _Board, pending: _Pending, outcome: _Outcome) -> None:
        board.failures = 0 if outcome is _Outcome.CURRENT else board.failures + 1
        pending.due |= outcome is _Outcome.FAILED
        await asyncio.sleep(self._board_interval)
        if (outcome is _Outcome.REFUSED or board.failures >= _TRIES) and not pending.press:
            pending.resting = True
            await asyncio.sleep(_REST)
            pending.resting = False

    async def _redraw(self, key: _Key, press: discord.Interaction | None) -> _Outcome:
        async with self._reading:
            found = await stored_cards.current(
                self._services, self._draw, key.card, int(discord.utils.utcnow().timestamp())
            )
        if found is None:
            return _Outcome.CURRENT
        card, boards = found.card, self._boards.get(key.card.server_id, {})
        board = boards.get(key.card)
        if board and board.shows == replace(card, updated_at=None) and not board.failures:
            return _Outcome.CURRENT
        if board and not card.buttons:  # it has been retired, so this edit is its last
            del boards[key.card]
        if press is None:
            if key.private_message or card.private or found.link.unshown:
                return _Outcome.CURRENT
            if found.link.message_id is None:
                return _Outcome.REFUSED
        look = BARE if found.plain else self._look_for(key.card.server_id)
        try:
            await self._edit(card, look, found.link, press)
        except REFUSED as error:
            return await self._failed(key.card, error, quietly=bool(board and board.failures))
        if board:
            board.shows = replace(card, updated_at=None)
        return _Outcome.CURRENT

    async def _edit(
        self, card: Card, look: Look, link: MessageLink, press: discord.Interaction | None
    ) -> None:
        channel = self._client.get_partial_messageable(link.channel_id)
        edit = (
            press.edit_original_response
            if press
            else channel.get_partial_message(link.message_id or 0).edit
        )
        try:
            async with asyncio.timeout(EDIT_TIMEOUT):
                await edit(**pages(card, look)[0].to_edit())
        except discord.Forbidden as error:
            if error.code != _MISSING_PERMISSIONS or not look.embeds:
                raise
            await self._edit(card, BARE, link, press)  # it may lack only Embed Links

    async def _failed(self, card: CardRef, error: Exception, *, quietly: bool) -> _Outcome:
        if not quietly:
            log.info("An old card stays as it was (%s)", describe(error))
        if (
            not isinstance(error, discord.HTTPException)
            or error.status == 429
            or error.status >= 500
        ):
            return _Outcome.FAILED
        if error.code == _UNKNOWN_MESSAGE and card in self._boards.get(card.server_id, ()):
            del self._boards[card.server_id][card]
            await stored_cards.retire_board(self._services, card)
        return _Outcome.REFUSED
