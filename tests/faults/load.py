"""Busy tables, for a bot in a process of its own."""

import asyncio
from contextlib import asynccontextmanager
from itertools import cycle

PARTY = {
    "Mirel": ("The Lantern Wardens", "Ember"),
    "Tamsin": ("Ilvane the Dawnbringer", "Minor Heal"),
    "Oren": ("Aurex the Magistrate", "Raised Palm"),
    "Kallia": ("Temple of the Risen Flame", "Cauterise"),
    "Bram": ("Solenne the Unclouded", "Sunbolt"),
}


class Load:
    """A character of each tradition on each server, each making one move after another."""

    def __init__(self, discord):
        self.discord, self.sent = discord, []
        self._seats = [(server.member(name), name) for server in discord.servers for name in PARTY]

    @property
    def counted(self):
        """The moves that were answered with a result. A refusal is private."""
        return [move for move in self.sent if move.public]

    async def seat(self):
        for player, name in self._seats:
            self.sent.append(await player.slash("character create", name=name, faith=PARTY[name][0]))

    @asynccontextmanager
    async def running(self):
        players = [asyncio.create_task(self._play(*seat)) for seat in self._seats]
        try:
            yield
        finally:
            for player in players:
                player.cancel()
            await asyncio.gather(*players, return_exceptions=True)

    async def made(self, moves):
        """Wait for so many more moves to count."""
        start = len(self.sent)
        await self.discord.until(lambda: sum(move.public for move in self.sent[start:]) >= moves, 60)

    async def _play(self, player, name):
        script = [
            (player, "cast", {"miracle": PARTY[name][1], "target": "the ferryman"}),
            (player, "roll", {"dice": "2d6"}),
            (player.server.admin, "gm favour", {"character": name, "reason": "Kept the faith"}),
            (player, "rest", {}),
        ]
        for member, command, options in cycle(script):
            # A new admin each time, since one alone would soon reach the rate limit.
            caller = member if member is player else member.server.member("gm", member.permissions)
            self.sent.append(move := caller.slash(command, **options))
            await move
