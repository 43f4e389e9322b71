"""Names in place of mentions, inside embeds.

An embed does not bring its users along, so Discord's phone apps may show a mention in one as a bare
number. The names come from recent interactions, and are never stored.
"""

import re
from collections import OrderedDict

import discord

from bot.cards.markup import escape

_MENTION = re.compile(r"<([@#])(\d+)>")  # users' text is escaped, so it cannot match
_MOST = 5000


class Names:
    def __init__(self) -> None:
        self._known: OrderedDict[tuple[int | None, int], str] = OrderedDict()

    def learn(self, interaction: discord.Interaction) -> None:
        options = (value for _, value in interaction.namespace)
        for person in (interaction.user, *options):
            if isinstance(person, discord.User | discord.Member):
                key = interaction.guild_id, person.id
                self._known[key] = person.display_name
                self._known.move_to_end(key)
        while len(self._known) > _MOST:
            self._known.popitem(last=False)

    def spell_out(self, interaction: discord.Interaction, text: str) -> str:
        def spelled(mention: re.Match[str]) -> str:
            sign, number = mention[1], int(mention[2])
            name = self._known.get((interaction.guild_id, number))
            if sign == "#" and number == interaction.channel_id:  # another might be a private one
                name = getattr(interaction.channel, "name", None)
            return escape(sign + name) if name else mention[0]

        return _MENTION.sub(spelled, text)
