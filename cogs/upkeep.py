"""What the bot does unasked: one sweep of the stored timers, and tidying up after servers and roles that go."""

import logging
from pathlib import Path

import discord
from discord.ext import commands, tasks

from bot.play import departures, games, reminders
from bot.play.turn import Actor
from bot.rules.refusal import Refusal
from bot.store.directory import Board, Departure, Letter, Reminder
from bot.store.store import Shards
from bot.store.writer import READ_FAILURES, StoreFailure
from bot.ui.gate import now
from bot.ui.herald import Herald, report_fault
from bot.ui.reply import FAILURES
from cogs.base import Cog

log = logging.getLogger(__name__)

_ROLL_CALL = 86400  # seconds between looks for servers that removed the bot while it was offline
_FIRST_ROLL_CALL = 600


class Upkeep(Cog):
    def __init__(self, herald: Herald, client: discord.AutoShardedClient, health_file: Path | None) -> None:
        super().__init__(herald)
        self._client, self._health_file, self._store = client, health_file, herald.referee.store
        self._roll_call = now() + _FIRST_ROLL_CALL

    @property
    def _shards(self) -> Shards:
        total = self._client.shard_count or 1
        return Shards(total, self._client.shard_ids or range(total))

    @tasks.loop(seconds=20)
    async def tick(self) -> None:
        if self._client.is_ready():
            with self.herald.busy() as welcome:
                if welcome:
                    await self.sweep()

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        self._beat()

    async def sweep(self) -> None:
        try:
            await self._store.save_posts()
            await self._store.drop_expired_files(now())
            for server, book, shelf, key in await self._store.alarms(now(), self._shards):
                await self._ring(server, book, shelf, key)
            if now() >= self._roll_call:
                await self._call_the_roll()
            await self._store.recover()
            self._beat()
        except (StoreFailure, *READ_FAILURES) as error:
            log.error("Upkeep is waiting for the database: %s", type(error).__name__)

    def _beat(self) -> None:
        if self._health_file and not any(shard.is_closed() for shard in self._client.shards.values()):
            self._health_file.touch()

    async def _ring(self, server: int, book: int, shelf: str, key: str) -> None:
        here, in_game = Actor(server, now()), Actor(server, now(), game=book)
        try:
            match shelf:
                case Reminder.shelf:
                    await self._remind(in_game)
                case Letter.shelf:
                    await self.herald.courier.retry(here, key)
                case Board.shelf:
                    self.herald.pinboard.redraw(in_game)
                case Departure.shelf:
                    await self._erase_if_gone(here)
        except (StoreFailure, *READ_FAILURES):
            raise
        except Exception as error:
            # One server's trouble must not silence the others' timers.
            report_fault(None, error)

    async def _remind(self, actor: Actor) -> None:
        try:
            await self.herald.announce(await self.referee.act(actor, reminders.remind()))
        except Refusal:
            await self.referee.note(actor, reminders.look_again)

    async def _erase_if_gone(self, actor: Actor) -> None:
        """Only on Discord's own word that the bot is not there. An outage is no such word."""
        if not self._client.get_guild(actor.server):
            try:
                await self._client.fetch_guild(actor.server, with_counts=False)
            except (discord.NotFound, discord.Forbidden):
                await self._store.erase_server(actor.server)
                log.info("Erased server %s, which removed the bot %s days ago", actor.server, departures.GRACE_DAYS)
                return
            except FAILURES:
                return
        await departures.come_back(self.referee, actor)

    async def _call_the_roll(self) -> None:
        for server in await self._store.servers_with(shards=self._shards):
            if not self._client.get_guild(server):
                await departures.depart(self.referee, Actor(server, now()))
        self._roll_call = now() + _ROLL_CALL

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        log.info("Removed from server %s", guild.id)
        await departures.depart(self.referee, Actor(guild.id, now()))

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        log.info("Added to server %s", guild.id)
        await departures.come_back(self.referee, Actor(guild.id, now()))

    @commands.Cog.listener()
    async def on_guild_role_delete(self, role: discord.Role) -> None:
        await games.forget_roles(self.referee, Actor(role.guild.id, now()), lambda id_: id_ == role.id)
