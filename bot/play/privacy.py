"""A user's own data, on every server: handing it over, and erasing it."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from bot.files import games as game_files
from bot.play.referee import Referee
from bot.play.turn import Actor, Turn, move
from bot.rules import arrivals
from bot.rules.book import Book
from bot.rules.records import Character, Request
from bot.rules.report import Report
from bot.rules.traditions import follow
from bot.store import codec
from bot.store.directory import Absence, Game, Letter, Member, Seat, Shortlist
from bot.store.ledger import Entry, mark
from bot.store.statements import Statement

ERASED = "Erased at its player's request"


async def gather(referee: Referee, actor: Actor) -> dict[str, Any]:
    games = []
    for server in await referee.store.servers_with(actor.user):
        turn = await referee.look(Actor(server, actor.now, actor.user))
        await turn.open_games(turn.games)
        games += [await _gather_game(turn, game) for game in turn.games]
    return {"user": str(actor.user), "games": [game for game in games if any(game[part] for part in ("gm", "entries"))]}


async def _gather_game(turn: Turn, game: Game) -> dict[str, Any]:
    table, user, entries = turn.table_of(game), turn.actor.user, []
    async for page in turn.store.ledger(turn.server.id, game.id).naming(user):
        for entry in page:
            own = [r for r in entry.told() if r.player == user or (entry.actor == user and not r.secret)]
            if own:
                entries.append(game_files.describe(entry._asdict(), codec.dump_reports(own)))
    absence = turn.home.get(Absence, user)
    return {
        "server": str(turn.server.id),
        "game": game.name,
        "gm": user in game.gms,
        "away_until": absence.until if absence else None,
        "characters": [arrivals.export(follow(table, one)) for one in table.all(Character) if one.owner == user],
        "requests": [codec.dump(request) for request in table.all(Request) if request.user == user],
        "entries": entries,
    }


async def erase(referee: Referee, actor: Actor) -> int:
    """Gives the number of servers that held something."""
    servers = await referee.store.servers_with(actor.user)
    for server in servers:
        # With no user on the turn, the erasure's own entry names nobody.
        await referee.act(Actor(server, actor.now), _erase_here(actor.user))
    await referee.store.scrub()
    return len(servers)


@move("game")
async def _erase_here(turn: Turn, user: int) -> None:
    turn.power = "sealed"
    await turn.open_games(turn.games)
    for game in turn.games:
        await _redact_ledger(turn, game, user, _drop_records(turn.book(game.id), user))
        if user in game.gms:
            turn.home.put(replace(game, gms=tuple(gm for gm in game.gms if gm != user)))
    for record in Member(user), Absence(user, 0), *(one for one in turn.home.all(Letter) if one.reader == user):
        turn.home.drop(record)
    for key in await turn.store.files_of(turn.server.id, user):
        turn.extra.add(Statement.DROP_FILE, turn.server.id, key)
    turn.forgets = True
    turn.table.announce("A player's data was erased")


def _drop_records(book: Book, user: int) -> list[Character[Any]]:
    characters = [character for character in book.all(Character) if character.owner == user]
    requests = [request for request in book.all(Request) if request.user == user]
    for record in *characters, *requests, *(Shortlist(one.number, ()) for one in characters), Seat(user, 0):
        book.drop(record)
    return characters


async def _redact_ledger(turn: Turn, game: Game, user: int, characters: list[Character[Any]]) -> None:
    ledger = turn.store.ledger(turn.server.id, game.id)
    numbers, names = {str(one.number) for one in characters}, {one.name for one in characters}
    # Characters that were undone, and names since changed, are only in the ledger.
    async for page in ledger.naming(user):
        for change in (change for entry in page for change in entry.changed() if change.shelf == Character.shelf):
            if not change.path and (whole := change.after or change.before)["owner"] == user:
                numbers.add(change.key)
                names.add(whole["name"])
            elif change.path == ("name",) and change.key in numbers:
                names |= {change.before, change.after}
    records = [mark(None, Character.shelf, number) for number in numbers]
    async for page in ledger.naming(user, *records, *(codec.text(name)[1:-1] for name in names)):
        for entry in page:
            if (redacted := _redact(entry, user, numbers, names)) != entry:
                row = [getattr(redacted, column) for column in Statement.REDACT.value.split(", ")]
                turn.extra.add(Statement.REDACT, *row)


def _redact(entry: Entry, user: int, characters: Collection[str], names: Collection[str]) -> Entry:
    named = re.compile("|".join(rf"(?<!\w){re.escape(name)}(?!\w)" for name in names) or r"(?!)")

    def scrubbed(report: Report) -> Report:
        if report.player == user:
            return Report(ERASED)
        words: dict[str, Any] = {"say": "", "note": "", "link": ""} if entry.actor == user else {}
        return replace(
            report,
            title=named.sub("Somebody", report.title),
            lines=[named.sub("Somebody", line) for line in report.lines],
            summons=[other for other in report.summons if other != user],
            **words,
        )

    changes = [tuple(change) for change in entry.changed()]
    kept = [
        c for c in changes if not (c[1] == Character.shelf and c[2] in characters) and str(user) not in codec.text(c)
    ]
    return entry._replace(
        actor=None if entry.actor == user else entry.actor,
        power=entry.power if kept == changes else "sealed",
        reads="\n".join(name for name in entry.reads.splitlines() if str(user) not in name),
        writes="\n".join(name for name in entry.writes.splitlines() if str(user) not in name),
        reports=codec.dump_reports([scrubbed(report) for report in entry.told()]),
        changes=codec.text(kept),
    )
