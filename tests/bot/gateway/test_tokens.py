import weakref
from datetime import timedelta
from unittest.mock import AsyncMock

import discord

from bot.gateway.edits import Token, Tokens


class Interaction:
    def __init__(self, minutes_left):
        self.followup = AsyncMock()
        self.expires_at = discord.utils.utcnow() + timedelta(minutes=minutes_left)


def test_the_token_for_a_sent_card_does_not_keep_its_interaction_in_memory():
    interaction, tokens = Interaction(minutes_left=15), Tokens()
    tokens.hold("card", Token.of(interaction, 1, only_way=True))
    kept = weakref.ref(interaction)
    del interaction
    assert tokens.get("card") is not None
    assert kept() is None


def test_an_expired_token_is_not_used():
    tokens = Tokens()
    fresh = Token.of(Interaction(minutes_left=1), 1, only_way=True)
    tokens.hold("fresh", fresh)
    tokens.hold("old", Token.of(Interaction(minutes_left=-1), 2, only_way=True))
    assert (tokens.get("fresh"), tokens.get("old")) == (fresh, None)
