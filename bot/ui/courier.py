"""Getting each report of a committed entry to its readers, whatever Discord does to the first attempt."""

import logging
from contextlib import suppress
from dataclasses import replace

import discord

from bot.play.drafts import digest
from bot.play.referee import Outcome, Referee
from bot.play.turn import Actor, Turn
from bot.rules.report import Report
from bot.store.directory import Card, Letter
from bot.store.ledger import Entry
from bot.store.writer import StoreFailure
from bot.ui import reports, text
from bot.ui.posts import Post
from bot.ui.reply import FAILURES, Reply, cause

log = logging.getLogger(__name__)

_RETRIES = (30, 120, 600, 3600, 6 * 3600)  # seconds
_NOT_ALLOWED = (50013, 50006)  # a missing permission, and a message left empty by one


class Courier:
    def __init__(self, client: discord.Client, referee: Referee) -> None:
        self._client, self._referee = client, referee

    async def post(self, channel_id: int, post: Post, *, nonce: str | None = None) -> int | None:
        """Sending reopens an archived thread. Without the right to embed, the same words go as plain text."""
        known = self._client.get_channel(channel_id)
        files = embeds = True
        if isinstance(known, discord.abc.GuildChannel | discord.Thread) and known.guild.me:
            with suppress(discord.ClientException):
                may = known.permissions_for(known.guild.me)
                files, embeds = may.attach_files, may.embed_links
        channel = self._client.get_partial_messageable(channel_id)
        for embedded in dict.fromkeys([embeds, False]):
            try:
                return (await channel.send(nonce=nonce, **post.arguments(files=files, embeds=embedded))).id  # type: ignore[arg-type]
            except FAILURES as error:
                log.warning("Could not post in channel %s: %s", channel_id, cause(error))
                if getattr(error, "code", 0) not in _NOT_ALLOWED:
                    break
        return None

    async def whisper(self, user: int, post: Post) -> bool:
        try:
            # Buttons belong to a server, and would do nothing here.
            bare = replace(post, buttons=[], menu=None, content="", users=(), roles=())
            await (await self._client.create_dm(discord.Object(user))).send(**bare.arguments())
        except FAILURES:
            return False
        return True

    async def edit(self, channel: int, message: int, post: Post) -> int:
        """Discord's error code, -1 for a failure without one, or 0."""
        try:
            await (
                self._client.get_partial_messageable(channel)
                .get_partial_message(message)
                .edit(**post.arguments(editing=True))
            )
        except FAILURES as error:
            return getattr(error, "code", 0) or -1
        return 0

    async def deliver(self, outcome: Outcome, reply: Reply | None, first: Post | None = None) -> None:
        """`first` stands in for the first report."""
        delivery = _Delivery(self, outcome, reply)
        for index, report in enumerate(outcome.reports):
            post = first if first and not index else await reports.illustrated(outcome.turn, outcome.entry, report)
            await delivery.carry(index, report, post)
        await delivery.finish()
        if delivery.keep:
            with suppress(StoreFailure):
                await self._referee.note(outcome.turn.actor._replace(game=outcome.entry.game), delivery.file)

    async def retry(self, actor: Actor, key: str) -> None:
        """A letter's time has come."""
        turn = await self._referee.look(actor)
        if not (letter := turn.home.get(Letter, key)):
            return
        opened = await self._open(actor, letter)
        message = opened and await self.post(letter.channel, opened[2], nonce=digest(key))
        if opened and message:
            self._referee.store.note_post(opened[0], letter.channel, message)
        wait = _RETRIES[letter.tries + 1] if letter.tries + 1 < len(_RETRIES) else None
        again = replace(letter, tries=letter.tries + 1, due=wait and actor.now + wait)
        done = not opened or message or not (wait or letter.reader)
        await self._referee.note(actor, lambda turn: turn.home.drop(letter) if done else turn.home.put(again))

    async def hand_over(self, turn: Turn, reply: Reply) -> None:
        """Give somebody who has just called what could not be sent to them."""
        for letter in [one for one in turn.home.all(Letter) if one.reader == turn.actor.user and not one.due][:5]:
            if opened := await self._open(turn.actor, letter):
                post = replace(opened[2], private=True, content="This couldn't reach you earlier:", users=(), roles=())
                if await reply.send(post) is None:
                    return
            await self._referee.note(turn.actor, lambda turn: turn.home.drop(letter))  # noqa: B023

    async def _open(self, actor: Actor, letter: Letter) -> tuple[Entry, Report, Post] | None:
        turn = await self._referee.look(actor._replace(game=None))
        if not any(game.id == letter.game for game in turn.games):
            return None
        turn = await self._referee.look(actor._replace(game=letter.game))
        entry = await turn.ledger.entry(letter.entry)
        if not entry or entry.undone:
            return None
        report = entry.told()[letter.report]
        return entry, report, await reports.illustrated(turn, entry, report)


class _Delivery:
    def __init__(self, courier: Courier, outcome: Outcome, reply: Reply | None) -> None:
        self._courier, self._reply, self._bookkeeping = courier, reply, outcome.bookkeeping
        self._turn, self._entry, self._game = outcome.turn, outcome.entry, outcome.turn.game
        self._here = outcome.turn.actor.channel if reply else 0
        self._asides: list[str] = []  # for the caller, about what went elsewhere
        self.keep: list[Card | Letter] = []

    def file(self, turn: Turn) -> None:
        for record in self.keep:
            (turn.table if isinstance(record, Card) else turn.home).put(record)

    async def _post(self, channel: int, post: Post, index: int) -> int | None:
        message = await self._reply.send(post) if self._reply and channel == self._here else None
        if message is None:
            nonce = digest(f"{self._entry.game}.{self._entry.number}.{index}")
            message = await self._courier.post(channel, post, nonce=nonce)
        if message:
            self._turn.store.note_post(self._entry, channel, message)
        return message

    async def carry(self, index: int, report: Report, post: Post) -> None:
        if report.secret:
            await self._confide(index, report, post)
            return
        game, scene = self._game, report.channel or self._here or self._entry.channel
        aside = game.gm_channel if report.request else game.log_channel if self._bookkeeping else 0
        if aside and aside != scene and (message := await self._post(aside, post, index)) is not None:
            self._keep_card(report, aside, message)
            receipt = replace(post, content="", users=(), roles=(), private=not report.request)
            if report.request:
                # The story keeps the deed, and the GM's channel gets the workings.
                receipt.lines, receipt.buttons = reports.opening(report), []
            if self._reply:
                await self._reply.send(receipt)
        elif scene and (message := await self._post(scene, post, index)) is not None:
            self._keep_card(report, scene, message)
            if scene != self._here and self._reply and not self._reply.answered:
                self._asides.append(f"Posted in {text.channel(scene)}.")
        elif scene:
            await self._fall_back(index, report, post, scene)

    def _keep_card(self, report: Report, channel: int, message: int) -> None:
        if report.request and message:
            self.keep.append(Card(report.request, channel, message))

    async def _fall_back(self, index: int, report: Report, post: Post, scene: int) -> None:
        reader, entry = report.player or self._turn.actor.user, self._entry
        told = bool(reader) and await self._courier.whisper(reader, post)
        due = self._turn.actor.now + _RETRIES[0]
        self.keep.append(Letter(entry.game, entry.number, index, 0 if told else reader, scene, due))
        route = "was sent a direct message" if told else "will get it with their next command"
        self._asides.append(f"It is saved, but I couldn't post in {text.channel(scene)}. Its player {route}.")

    async def _confide(self, index: int, report: Report, post: Post) -> None:
        """A secret goes to its player and the GMs. No channel ever gets more than a sealed note."""
        turn, entry, reader = self._turn, self._entry, report.player
        allowed = report.visible_to(turn.actor.user, turn.gm)
        shown = allowed and self._reply is not None and await self._reply.send(post) is not None
        if reader and not (shown and reader == turn.actor.user) and not await self._courier.whisper(reader, post):
            self.keep.append(Letter(entry.game, entry.number, index, reader, 0))
            if report.address == "ping":
                await self._post(
                    report.channel or self._here, reports.sealed(turn, entry, report, "A secret answer"), index
                )
        if not turn.gm and (channel := self._game.gm_channel or (self._here if report.request else 0)):
            await self._post(channel, reports.sealed(turn, entry, report, "A secret for the GM"), index)

    async def finish(self) -> None:
        if self._reply and (self._asides or not self._reply.answered):
            await self._reply.send(Post(content="\n".join(list(dict.fromkeys(self._asides))[:10]) or "Done."))
