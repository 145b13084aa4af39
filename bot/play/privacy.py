"""A user's own data, on every server: handing it over, and erasing it."""

import asyncio
from base64 import b64encode
from dataclasses import replace
from itertools import chain
from typing import Any

from bot.files import games as game_files
from bot.play.redaction import Redactor
from bot.play.referee import Referee
from bot.play.turn import Actor, Turn, move
from bot.rules import arrivals
from bot.rules.book import Book
from bot.rules.records import Character, Request
from bot.rules.refusal import Refusal
from bot.rules.traditions import follow
from bot.store import codec
from bot.store.directory import Absence, Board, Card, Game, Letter, Member, Seat, Shortlist
from bot.store.ledger import Entry
from bot.store.statements import Statement
from bot.store.writer import DATABASE_FAILURES


async def gather(referee: Referee, actor: Actor) -> dict[str, Any]:
    servers = sorted(await referee.store.servers_with(actor.user))
    held = [await _gather_server(await referee.look(Actor(server, actor.now, actor.user))) for server in servers]
    return {"user": str(actor.user), "servers": held}


async def _gather_server(turn: Turn) -> dict[str, Any]:
    store, server, user = turn.store, turn.server.id, turn.actor.user
    await turn.open_games(turn.games)
    games = {game.name: await _gather_game(turn, game) for game in turn.games}
    files = {key: await store.file(server, key) or b"" for key in await store.files_of(server, user)}
    absence = turn.home.get(Absence, user)
    return {
        "server": str(server),
        "away_until": absence.until if absence else None,
        "games": {name: held for name, held in games.items() if any(held.values())},
        "files_in_base64": {key: b64encode(body).decode() for key, body in files.items()},
    }


async def _gather_game(turn: Turn, game: Game) -> dict[str, Any]:
    table, user, entries = turn.table_of(game), turn.actor.user, []
    async for page in turn.store.ledger(turn.server.id, game.id).naming(user):
        for entry in page:
            if own := [one for one in entry.told() if one.player == user or (entry.actor == user and not one.secret)]:
                entries.append(game_files.describe(entry._replace(reports=codec.dump_reports(own))._asdict()))
    characters = [one for one in table.all(Character) if one.owner == user]
    return {
        "gm": user in game.gms,
        "characters": [arrivals.export(follow(table, character)) for character in characters],
        "requests": [codec.dump(request) for request in table.all(Request) if request.user == user],
        "entries": entries,
    }


async def erase(referee: Referee, actor: Actor) -> int:
    """Gives the number of servers that held something."""
    servers = await referee.store.servers_with(actor.user)
    # A restored game has no record of its characters' former names, but the game that it was copied from has.
    names: set[str] = set()
    for server in servers:
        names |= await _names_on(await referee.look(Actor(server, actor.now)), actor.user)
    try:
        for server in servers:
            # With no user on the turn, the erasure's own entry names nobody.
            await referee.act(Actor(server, actor.now), _erase_here(actor.user, names))
        await referee.store.scrub()
    except DATABASE_FAILURES:
        raise Refusal("The database failed part of the way through. Erase again later to finish.") from None
    return len(servers)


async def _names_on(turn: Turn, user: int) -> set[str]:
    await turn.open_games(turn.games)
    return {name for game in turn.games for name in chain(*(await _characters(turn, game, user)).values())}


async def _characters(turn: Turn, game: Game, user: int) -> dict[str, set[str]]:
    """The key of each character that the user has had in a game, with every name that it has gone by."""
    found = {key: {one.name} for key, one in turn.book(game.id).shelf(Character).items() if one.owner == user}
    # Characters that were undone, and names since changed, are only in the ledger.
    async for page in turn.store.ledger(turn.server.id, game.id).naming(user):
        for change in (change for entry in page for change in entry.changed() if change.shelf == Character.shelf):
            if not change.path and (whole := change.after or change.before)["owner"] == user:
                found.setdefault(change.key, set()).add(whole["name"])
            elif change.path == ("name",) and change.key in found:
                found[change.key] |= {change.before, change.after}
    return found


@move("game")
async def _erase_here(turn: Turn, user: int, names: set[str]) -> None:
    await turn.open_games(turn.games)
    for game in turn.games:
        await _erase_in_game(turn, game, user, names)
    for record in Member(user), Absence(user, 0), *(one for one in turn.home.all(Letter) if one.reader == user):
        turn.home.drop(record)
    for key in await turn.store.files_of(turn.server.id, user):
        turn.extra.add(Statement.DROP_FILE, turn.server.id, key)
    turn.power, turn.forgets = "sealed", True
    turn.table.announce("A player's data was erased")


async def _erase_in_game(turn: Turn, game: Game, user: int, names: set[str]) -> None:
    book, ledger = turn.book(game.id), turn.store.ledger(turn.server.id, game.id)
    characters = await _characters(turn, game, user)
    _drop_records(book, user)
    # Where the user never had a character, the same name is somebody else's.
    hidden = names.union(*characters.values()) if characters else set()
    redactor = Redactor(user, characters, hidden, spared={one.name for one in book.all(Character)})
    for record in *book.all(Character), *book.all(Request):
        book.put(codec.load(record.shelf, redactor.data(codec.dump(record))))
    async for page in ledger.walk(whole=True):
        for row in await asyncio.to_thread(_redacted_rows, redactor, page):
            turn.extra.add(Statement.REDACT, *row)
    if user in game.gms:
        turn.home.put(replace(game, gms=tuple(gm for gm in game.gms if gm != user)))
    if board := book.get(Board):
        book.put(replace(board, retry=turn.actor.now))


def _drop_records(book: Book, user: int) -> None:
    for character in [one for one in book.all(Character) if one.owner == user]:
        book.drop(character)
        book.drop(Shortlist(character.number, ()))
    for request in [one for one in book.all(Request) if one.user == user]:
        book.drop(request)
        book.drop(Card(request.number, 0, 0))
    book.drop(Seat(user, 0))


def _redacted_rows(redactor: Redactor, entries: list[Entry]) -> list[list[Any]]:
    columns = Statement.REDACT.value.split(", ")
    changed = (redacted for entry in entries if (redacted := redactor.entry(entry)) != entry)
    return [[getattr(entry, column) for column in columns] for entry in changed]
