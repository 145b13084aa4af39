"""The one way through: every change is a turn, run alone on its server, and committed with one ledger entry."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from random import Random, SystemRandom
from typing import NamedTuple

from bot.play import reminders
from bot.play.turn import Actor, Move, Turn, find_game
from bot.rules import verdicts
from bot.rules.book import Book
from bot.rules.records import Character, Clock, Patch, Request
from bot.rules.refusal import Refusal
from bot.rules.report import Report
from bot.store import codec
from bot.store.commit import Commit
from bot.store.directory import HOME, Edition, Member, Ruleset
from bot.store.ledger import PARTY, Entry, mark
from bot.store.store import Store
from bot.store.writer import Conflict, Unsaved

_TRIES = 50
_MANY_WRITES = 100


class Outcome(NamedTuple):
    turn: Turn
    entry: Entry
    reports: list[Report]
    bookkeeping: bool = False
    closed: tuple[Request, ...] = ()  # the requests that no longer wait


class AlreadyActed(Exception):
    """This interaction was delivered before, and has its entry."""


class Referee:
    def __init__(self, store: Store, rng: Random | None = None) -> None:
        self.store, self._rng = store, rng or SystemRandom()

    async def look(self, actor: Actor) -> Turn:
        """The game as it stands, without waiting for anybody. Nothing done to it is kept."""
        servers = self.store.servers
        server = await servers.get(actor.server)
        game = find_game(home := Book(server.books[HOME]), actor)
        if game.id not in server.books or game.ruleset not in server.books:
            await servers.open(server, game.id, game.ruleset)
        return Turn(self.store, server, home, game, actor, self._rng)

    @asynccontextmanager
    async def hold(self, actor: Actor) -> AsyncIterator[Turn]:
        """The game, kept still. What is put in its books is saved with no entry, so it must be outside the ledger."""
        async with self.store.servers.lock(actor.server):
            yield (turn := await self.look(actor))
            if actor.user and turn.extra.rows:
                _note_member(turn)
            commit = Commit(turn.server, turn.books, turn.extra)
            if commit.rows:
                await self.store.commit(commit)

    async def note(self, actor: Actor, write: Callable[[Turn], object]) -> None:
        async with self.hold(actor) as turn:
            write(turn)

    async def act(self, actor: Actor, move: Move) -> Outcome:
        async with self.store.servers.lock(actor.server):
            for attempt in range(_TRIES):
                turn = await self.look(actor)
                try:
                    return await self._play(turn, move)
                except Refusal:
                    # Another process may have just made it possible.
                    if await self.store.servers.is_current(turn.server):
                        raise
                except Conflict:
                    await asyncio.sleep(self._rng.random() * 0.002 * attempt)
                # Nobody saw what was rolled, so the move can run again on what is now there.
                if actor.interaction and await self.store.ledger(actor.server).of_interaction(actor.interaction):
                    raise AlreadyActed
        raise Unsaved

    async def _play(self, turn: Turn, move: Move) -> Outcome:
        turn.require(move.power)
        if turn.game.archived and move.kind not in ("game", "undo", "reminder"):
            raise Refusal(f"{turn.game.name} is archived. An admin can bring it back with `/game archive` restore.")
        turn.power = move.power
        if running := move.run(turn):
            await running
        verdicts.present(turn.table)
        reminders.wind(turn, afresh=move.kind == "game")
        if turn.actor.user:
            _note_member(turn)

        table = turn.table
        gone = (table.stored(place) for place, new in table.writes.items() if place[0] == Request.shelf and not new)
        closed = tuple(filter(None, gone))
        heavy = sum(len(book.writes) for book in turn.books.values()) > _MANY_WRITES
        commit, entry = await asyncio.to_thread(_write_up, turn, move) if heavy else _write_up(turn, move)
        await self.store.commit(commit)
        return Outcome(turn, entry, table.reports, move.bookkeeping, closed)


def _note_member(turn: Turn) -> None:
    if not turn.home.stored((Member.shelf, str(turn.actor.user))):
        turn.home.put(Member(turn.actor.user))


def _new_edition(turn: Turn) -> tuple[str, int]:
    """Raise the version of the ruleset that the turn changed. Gives its subject, if any, and the entry's edition."""
    for id_, book in turn.books.items():
        is_ruleset = id_ != turn.game.id and turn.home.get(Ruleset, id_)
        if is_ruleset and any(shelf == Patch.shelf for shelf, _ in book.writes):
            book.put(edition := Edition((book.get(Edition) or Edition()).version + 1))
            return mark(None, Ruleset.shelf, id_), edition.version
    current = turn.server.books[turn.game.ruleset].get(Edition.shelf, {}).get("")
    return "", current.version if current else 0


def _write_up(turn: Turn, move: Move) -> tuple[Commit, Entry]:
    table, actor, game = turn.table, turn.actor, turn.game.id
    subject, edition = _new_edition(turn)
    commit = Commit(turn.server, turn.books, turn.extra)
    if turn.forgets:
        commit.changes.clear()
    writes = dict.fromkeys(mark(None if one.book == game else one.book, one.shelf, one.key) for one in commit.changes)
    reads = [
        name
        for shelf, key in table.reads
        if codec.KINDS[shelf].in_ledger and (name := mark(None, shelf, key)) not in writes
    ]
    concerned = {name for name in writes if name.startswith(Character.shelf)}
    concerned.update(mark(None, Character.shelf, report.character) for report in table.reports if report.character)
    entry = Entry(
        server=actor.server,
        game=game,
        number=table.number,
        revision=turn.server.revision + 1,
        interaction=actor.interaction,
        at=actor.now,
        shift=(table.writes.get((Clock.shelf, "")) or table.stored((Clock.shelf, "")) or Clock()).shift,
        actor=actor.user or None,
        channel=table.channel,
        post="",
        kind=move.kind,
        power=turn.power,
        subject=subject or (PARTY if len(concerned) > 1 else "".join(concerned)),
        edition=edition,
        rolled=table.rolled,
        undone=False,
        reads="\n".join(reads),
        writes="\n".join(writes),
        reverses=" ".join(map(str, turn.reverses)),
        reports=codec.dump_reports(table.reports),
        changes=codec.text([tuple(change) for change in commit.changes]),
    )
    commit.enter(entry)
    return commit, entry
