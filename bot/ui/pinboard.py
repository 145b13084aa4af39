"""Messages that are kept true after they are sent: the party's board, and the cards of settled requests."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace

from bot.play.referee import Outcome, Referee
from bot.play.turn import Actor
from bot.rules import verdicts
from bot.rules.records import Request
from bot.rules.refusal import Refusal
from bot.store.directory import Board, Card
from bot.store.writer import DATABASE_FAILURES
from bot.ui import text
from bot.ui.courier import NO_CODE, Courier
from bot.ui.posts import Post, notice
from bot.ui.reply import Reply
from bot.ui.views import party

log = logging.getLogger(__name__)

_GONE = (10003, 10008)  # the channel, or the message
_PASSING = (NO_CODE, 30046)  # an outage, or too many edits of old messages
_ARCHIVED = 50083
_RETRY = 300  # seconds
_MOVED = Post(content="The party's board has moved.")


def settled_card(outcome: Outcome, request: Request) -> Post:
    first, title = outcome.reports[0], verdicts.title(outcome.turn.table, request)
    verdict = first.verdict or "Taken back"
    footer = f"#{request.number}, settled in #{outcome.entry.number}"
    return Post(
        title,
        [line for line in (text.quote(request.text), text.bold(verdict)) if line],
        first.tone,
        footer,
        private=False,
    )


class Pinboard:
    def __init__(self, courier: Courier, referee: Referee) -> None:
        self._courier, self._referee = courier, referee
        self._stale: dict[tuple[int, int], Actor] = {}
        self._redrawing: dict[tuple[int, int], asyncio.Task[None]] = {}

    async def follow(self, outcome: Outcome, pressed: int | None) -> None:
        """`pressed` is a message that has been brought up to date already."""
        turn = outcome.turn
        if outcome.entry.writes and turn.table.get(Board):
            self.redraw(Actor(turn.server.id, turn.actor.now, game=turn.game.id))
        for request in outcome.closed:
            if card := turn.table.get(Card, request.number):
                if card.message != pressed:
                    # If this fails, the card's buttons still say what happened.
                    await self._courier.edit(card.channel, card.message, settled_card(outcome, request))
                with suppress(*DATABASE_FAILURES):
                    async with self._referee.hold(turn.actor._replace(game=turn.game.id)) as held:
                        held.table.drop(card)

    async def put_up(self, actor: Actor, reply: Reply) -> None:
        """The board is an ordinary message, since a reply can only be edited for a quarter of an hour."""
        turn = await self._referee.look(actor)
        turn.require("gm")
        old = turn.table.get(Board)
        if not (message := await self._courier.post(actor.channel, party.board(turn))):
            raise Refusal("I can't post in this channel. `/game check` says which permission is missing.")
        await self._referee.note(actor, lambda turn: turn.table.put(Board(actor.channel, message)))
        await reply.send(notice("The board is up, and will keep itself current. You may want to pin it."))
        if old:
            await self._courier.edit(old.channel, old.message, _MOVED)

    def redraw(self, actor: Actor) -> None:
        """However many changes come while one edit is on its way, only one more follows."""
        key = actor.server, int(actor.game or 0)
        self._stale[key] = actor
        if key not in self._redrawing:
            self._redrawing[key] = asyncio.create_task(self._keep_up(key))

    async def _keep_up(self, key: tuple[int, int]) -> None:
        try:
            while actor := self._stale.pop(key, None):
                await self._redraw(actor)
        except Exception:
            log.exception("Could not redraw the board of game %s in server %s", key[1], key[0])
        finally:
            del self._redrawing[key]

    async def _redraw(self, actor: Actor) -> None:
        turn = await self._referee.look(actor)
        if not (board := turn.table.get(Board)):
            return
        post = party.board(turn)
        code = await self._courier.edit(board.channel, board.message, post)
        # Any other refusal, such as a lock or a lost permission, is tried again at the next change.
        new = None if code in _GONE else replace(board, retry=actor.now + _RETRY if code in _PASSING else None)
        # Only a new message reopens a thread.
        if code == _ARCHIVED and (message := await self._courier.post(board.channel, post)):
            new = Board(board.channel, message)
            await self._courier.edit(board.channel, board.message, _MOVED)
        if new != board:
            async with self._referee.hold(actor) as turn:
                if turn.table.get(Board) == board:
                    turn.table.put(new) if new else turn.table.drop(board)

    async def drain(self) -> None:
        await asyncio.gather(*self._redrawing.values())
