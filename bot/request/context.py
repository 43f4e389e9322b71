"""One request, and the transactions in which it is handled."""

import functools
from collections.abc import Callable, Coroutine, Hashable
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeVar

from bot.request.actor import Actor
from bot.request.scope import Scope
from bot.request.services import Services
from storage.engine.transaction import Tx
from storage.queries import bot_state, games, places, situations
from storage.queries.message_links import CardRef, KnownLinks
from storage.records import Game

P = ParamSpec("P")
T = TypeVar("T")

HIDDEN_NAME = "___hidden___"
"""What Discord calls a channel that the bot cannot view. Some games were named after that."""
UNNAMED_GAME = "The game"


class Context:
    """What a handler is given: who is asking, and the way to read and write for them."""

    def __init__(
        self, services: Services, actor: Actor, on_heavy_job: Callable[[], None] = lambda: None
    ) -> None:
        self.services = services
        self.actor = actor
        self._on_heavy_job = on_heavy_job
        self.plain = False
        """Whether the game here wants plain cards. Known once a transaction has run."""
        self.saved = False
        self.changed: list[CardRef] = []
        self.left_sweeps = False

    async def read(self, work: Callable[[Scope], T]) -> T:
        links = self.services.message_links.snapshot()
        return await self.services.database.read(lambda tx: work(self._open(tx, links)))

    async def write(self, work: Callable[[Scope], T], *, everywhere: bool = False) -> T:
        """Rights and balances are read under the lock, so no two changes can race."""
        actor, links = self.actor, self.services.message_links.snapshot()

        def transaction(tx: Tx) -> tuple[Scope, T]:
            bot_state.record_interaction(tx, actor.interaction_id)
            scope = self._open(tx, links, writing=True)
            return scope, work(scope)

        server_id = None if everywhere else actor.server_id
        scope, result = await self.services.database.write(server_id, transaction)
        self.saved, self.changed, self.left_sweeps = True, scope.changed, scope.left_sweeps
        return result

    def heavy_job(self, whose: Hashable) -> AbstractAsyncContextManager[None]:
        """Queue for work that grows with a history or a file. The user is told if it takes long."""
        self._on_heavy_job()
        return self.services.heavy_job(whose)

    def _open(self, tx: Tx, links: KnownLinks, *, writing: bool = False) -> Scope:
        actor = self.actor
        situation = situations.find(tx, actor.server_id, actor.user_id, actor.channel)
        if writing and actor.channel and not situation.channel_is_known:
            places.remember_channel(tx, actor.server_id, actor.channel)
        if situation.game and situation.game.name == HIDDEN_NAME:
            situation = replace(situation, game=self._named(tx, situation.game, writing))
        scope = Scope(tx, actor, situation, links, self.services.dice)
        self.plain = scope.rules.cards == "plain"
        return scope

    def _named(self, tx: Tx, game: Game, writing: bool) -> Game:
        """Give a game the name of its channel, at last."""
        name = self.actor.channel_name
        in_linked_channel = self.actor.around[0] in places.of_game(tx, game.id)
        if not name or not in_linked_channel:
            return replace(game, name=UNNAMED_GAME)
        return games.rename(tx, game, name) if writing else replace(game, name=name)


Work: TypeAlias = Callable[Concatenate[Scope, P], T]
Operation: TypeAlias = Callable[Concatenate[Context, P], Coroutine[Any, Any, T]]


def reads(work: Work[P, T]) -> Operation[P, T]:
    """Turn a function of a `Scope` into one that a handler awaits with its `Context`."""

    @functools.wraps(work)
    async def operation(context: Context, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await context.read(lambda scope: work(scope, *args, **kwargs))

    return operation


def writes(work: Work[P, T]) -> Operation[P, T]:
    """As `reads`, for a function that changes something. A request may write only once."""

    @functools.wraps(work)
    async def operation(context: Context, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await context.write(lambda scope: work(scope, *args, **kwargs))

    return operation
