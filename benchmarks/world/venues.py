"""A server whose ids are the same in every run, so that a stored game finds its channels and players again."""

from benchmarks.bots import Bot
from benchmarks.world.kits import KITS, Kit
from bot.store.directory import FIRST_GAME
from tests.loopback import Channel, Discord, Member, Permission, Role, Server

# All of a server's ids start with the same digits, so one replacement moves its rows to another server.
FIRST_PREFIX, IDS_EACH = 10**14, 1000
_GM_ROLE, _TABLE, _BATTLE, _ANNEX, _FIRST_PLAYER = range(1, 6)
_HERE = "server = ? AND game = ?"


def server_id(number: int) -> int:
    return (FIRST_PREFIX + number) * IDS_EACH


def kit_of(seat: int) -> Kit:
    return KITS[seat % len(KITS)]


def name_of(seat: int) -> str:
    return f"{kit_of(seat).name} of house {seat + 1}"


class Venue:
    def __init__(self, discord: Discord, number: int) -> None:
        self.server = server = Server(discord, server_id(number))
        self.gm_role = Role(server.id + _GM_ROLE, "GM", Permission.EVERYDAY)
        server.roles.append(self.gm_role)
        server.channels = [self._channel(offset) for offset in (_TABLE, _BATTLE, _ANNEX)]
        server.table, self.battle, self.annex = server.channels
        discord.servers.append(server)

    def player(self, seat: int) -> Member:
        return self.server.member("player", id_=self.server.id + _FIRST_PLAYER + seat)

    def newcomer(self) -> Member:
        return self.server.member("newcomer")

    def gm(self) -> Member:
        """An admin too, and another user each time, so that nobody meets the limit on commands a minute."""
        return self.server.member("gm", Permission.EVERYDAY | Permission.MANAGE_SERVER, roles=[self.gm_role])

    def last_entry(self, bot: Bot) -> int:
        return bot.query(f"SELECT max(number) FROM entry WHERE {_HERE}", self.server.id, FIRST_GAME)[0]

    def undoable_since(self, bot: Bot, entry: int) -> list[int]:
        """What the GM can take back, newest first."""
        live = "NOT undone AND kind != 'undo' AND power != 'sealed' AND writes NOT LIKE '%/absence/%'"
        sql = f"SELECT number FROM entry WHERE {_HERE} AND number > ? AND {live} ORDER BY number DESC"
        return bot.query(sql, self.server.id, FIRST_GAME, entry)

    def _channel(self, offset: int) -> Channel:
        channels = self.server.discord.channels
        channel = channels.pop(Channel(self.server, f"channel-{offset}").id)
        channel.id = self.server.id + offset
        channels[channel.id] = channel
        return channel
