"""Calling `bot.play` directly, where simcord would refuse overlapping actions or be slow."""

import itertools

from bot.play.context import Actor, Context
from storage.records import WHOLE_SERVER, Place, PlaceKind

SAM, CO, ANN = 1, 2, 3
_ids = itertools.count(1)


def context(services, user_id, server_id=10):
    around = (Place(PlaceKind.CHANNEL, 20), WHOLE_SERVER)
    return Context(services, Actor(next(_ids), user_id, server_id, 20, 1_800_000_000, around))
