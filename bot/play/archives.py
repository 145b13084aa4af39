"""A whole game as a file, and a file as a new game."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any, NamedTuple

from bot.files import game_imports
from bot.files import games as game_files
from bot.play import games, rulesets, unpacking
from bot.play.characters import keep_portrait
from bot.play.referee import Outcome, Referee
from bot.play.turn import Actor, Turn, move
from bot.rules.book import Book
from bot.rules.names import plural, proper
from bot.rules.records import Character, Request
from bot.rules.refusal import Refusal
from bot.store import codec
from bot.store.directory import Game, Member, Reminder, Seat
from bot.store.ledger import Entry
from bot.store.statements import Statement
from bot.store.writer import Unconfirmed, Write

_ROWS_A_COMMIT = 500


def require_keeper(turn: Turn) -> None:
    if not (turn.gm or turn.actor.admin):
        raise Refusal("Only a GM of this game or a server admin can do that. Ask one of them.")


async def entries(turn: Turn) -> AsyncIterator[list[Entry]]:
    """The ledger up to this turn, however much is played while it is being read."""
    async for page in turn.ledger.walk():
        yield [entry._replace(post=turn.store.post_of(entry)) for entry in page if entry.number < turn.table.number]


def _portrait_key(record: Character[Any] | Request) -> str:
    return record.portrait if isinstance(record, Character) else str(record.details.get("portrait", ""))


async def export(turn: Turn) -> tuple[str, bytes]:
    """The file's suffix and content. Secrets go only to a GM, and the deck's order to nobody."""
    require_keeper(turn)
    table, game = turn.table, turn.game
    # Records are immutable, so these lists are a snapshot.
    shelves = {kind.shelf: list(table.all(kind)) for kind in unpacking.TRAVELS}
    head = {
        "server": turn.server.id,
        "game": {"name": game.name, "gms": game.gms, "gm_roles": game.gm_roles, "remind_hours": game.remind_hours},
        "ruleset": {"name": rulesets.name_of(turn, game.ruleset), "rules": rulesets.layer(turn)},
        "rules": table.layer,
    }
    keys = [*map(_portrait_key, table.all(Character)), *map(_portrait_key, table.all(Request))]
    portraits = {key: picture for key in keys if key and (picture := await turn.store.file(turn.server.id, key))}
    writer = game_files.GameWriter(secrets=turn.gm)
    records = await asyncio.to_thread(lambda: {shelf: list(map(codec.dump, held)) for shelf, held in shelves.items()})
    await asyncio.to_thread(writer.begin, head, records, portraits)
    async for page in entries(turn):
        await asyncio.to_thread(writer.add, [entry._asdict() for entry in page])
    return await asyncio.to_thread(writer.finish)


class _Unpacked(NamedTuple):
    id: int
    file: game_imports.GameFile
    past: list[Entry]
    book: Book


def _unpack(actor: Actor, filename: str, content: bytes) -> _Unpacked:
    id_ = actor.interaction or 0
    with game_imports.reading():
        file = game_imports.read(filename, content)
        past = unpacking.past(file, actor, id_)
        return _Unpacked(id_, file, past, unpacking.present(file, actor, past[-1].number if past else 0))


async def restore(referee: Referee, actor: Actor, filename: str, content: bytes, name: str | None) -> Outcome:
    """The past is written first, in pieces, under an id that no game has yet. The last commit makes it a game."""
    (await referee.look(actor)).require("admin")
    store, game = referee.store, await asyncio.to_thread(_unpack, actor, filename, content)
    arrival = _arrive(game, name)
    arrival.run(await referee.look(actor))  # a trial, to refuse before anything is written
    try:
        for start in range(0, len(game.past), _ROWS_A_COMMIT):
            await store.writer.commit(Write({Statement.ADD_ENTRY: list(game.past[start : start + _ROWS_A_COMMIT])}))
        return await referee.act(actor, arrival)
    except Unconfirmed:
        raise
    except Exception:
        if not await store.ledger(actor.server).of_interaction(game.id):
            await store.erase_entries(actor.server, game.id)
        raise


@move("game", "admin")
def _arrive(turn: Turn, unpacked: _Unpacked, name: str | None) -> None:
    id_, file, past, _ = unpacked
    at_home, settings, ruleset = file.server == turn.server.id, file.game, 0
    if file.ruleset.rules:
        title = rulesets.free_name(file.ruleset.name, rulesets.offered(turn))
        ruleset = rulesets.establish(turn, title, file.ruleset.rules, id_ + 1)
    name = proper(name) if name else rulesets.free_name(settings.name, (game.name for game in turn.games))
    game = Game(id_, name, ruleset, channels=(turn.actor.channel,), remind_hours=settings.remind_hours)
    released = games.found(turn, replace(game, gms=settings.gms, gm_roles=settings.gm_roles) if at_home else game)
    book = _shelve(turn, unpacked)

    turn.power, turn.forgets = "sealed", True
    counts = f"{plural(len(book.shelf(Character)), 'character')} and {plural(len(past), 'entry', 'entries')}"
    report = turn.table.announce(f"{name} is restored", f"It has {counts}, and is played in this channel.", *released)
    report.lines.append("The Fate Deck is freshly shuffled, and entries from before now can't be undone.")
    report.hint = "" if at_home else "Name its GM with `/game gm`."


def _shelve(turn: Turn, unpacked: _Unpacked) -> Book:
    """Put the game's records and portraits on this server, where /privacy will find them."""
    book = turn.book(unpacked.id)
    book.writes = dict(unpacked.book.writes)

    def kept(record: Character[Any] | Request, owner: int) -> str:
        picture = unpacked.file.portraits.get(_portrait_key(record))
        return keep_portrait(turn, owner, picture, f"portrait/{unpacked.id}/{record.shelf}/{record.number}")

    users = {entry.actor for entry in unpacked.past} | {seat.user for seat in book.all(Seat)}
    for character in book.all(Character):
        users.add(character.owner)
        book.put(replace(character, portrait=kept(character, character.owner)))
    for request in book.all(Request):
        users.add(request.user)
        if _portrait_key(request):
            book.put(replace(request, details={**request.details, "portrait": kept(request, request.user)}))
    for user in filter(None, users):
        turn.home.put(Member(user))
    if unpacked.file.game.remind_hours:
        book.put(Reminder(due=turn.actor.now))
    return book
