"""A whole game as a file, and a file as a new game."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping
from dataclasses import replace
from random import Random
from typing import Any

import orjson

from bot.files import games as game_files
from bot.play import games, rulesets
from bot.play.characters import keep_portrait
from bot.play.referee import Outcome, Referee
from bot.play.turn import Actor, Turn, move
from bot.rules import amendments, arrivals, verdicts
from bot.rules.book import Book
from bot.rules.limits import Limit
from bot.rules.names import plural, proper
from bot.rules.records import Character, Clock, Request, Scene
from bot.rules.rulebook import standard
from bot.rules.table import Table
from bot.rules.traditions import follow
from bot.store import codec
from bot.store.directory import Game, Member, Seat
from bot.store.ledger import Entry
from bot.store.statements import Statement
from bot.store.writer import Unconfirmed, Write

_TRAVELS = (Clock, Scene, Character, Request, Seat)
_ROWS_A_COMMIT = 500


def require_keeper(turn: Turn) -> None:
    if not turn.gm:
        turn.require("admin")


async def entries(turn: Turn) -> AsyncIterator[list[Entry]]:
    """The ledger up to this turn, however much is played while it is being read."""
    async for page in turn.ledger.walk():
        yield [entry._replace(post=turn.store.post_of(entry)) for entry in page if entry.number < turn.table.number]


async def export(turn: Turn) -> tuple[str, bytes]:
    """Secrets go only to a GM. The deck's order goes to nobody."""
    require_keeper(turn)
    table, game = turn.table, turn.game
    # Records are immutable, so these lists are a snapshot.
    shelves = {kind.shelf: list(table.all(kind)) for kind in _TRAVELS}
    head = {
        "server": turn.server.id,
        "game": {"name": game.name, "gms": game.gms, "gm_roles": game.gm_roles, "remind_hours": game.remind_hours},
        "ruleset": {"name": rulesets.name_of(turn, game.ruleset), "rules": rulesets.layer(turn)},
        "rules": table.layer,
    }
    keys = [character.portrait for character in table.all(Character) if character.portrait]
    portraits = {key: picture for key in keys if (picture := await turn.store.file(turn.server.id, key))}
    writer = game_files.GameWriter(secrets=turn.gm)
    records = await asyncio.to_thread(lambda: {shelf: list(map(codec.dump, held)) for shelf, held in shelves.items()})
    await asyncio.to_thread(writer.begin, head, records, portraits)
    async for page in entries(turn):
        await asyncio.to_thread(writer.add, [entry._asdict() for entry in page])
    return await asyncio.to_thread(writer.finish)


async def restore(referee: Referee, actor: Actor, filename: str, content: bytes, name: str | None) -> Outcome:
    """The past is written first, in pieces, under an id that no game has yet. The last commit makes it a game."""
    (await referee.look(actor)).require("admin")
    id_, store = actor.interaction or 0, referee.store
    with game_files.reading():
        document = await asyncio.to_thread(game_files.read, filename, content)
        book = await asyncio.to_thread(_unpack, document, actor)
        past = await asyncio.to_thread(list, _past(document, actor, id_))
        last = past[-1].number if past else 0
        if any(int(number) > last for number in [*book.shelf(Character), *book.shelf(Request)]):
            raise ValueError("a character or request is newer than the last entry")
        arrival = _arrive(id_, name, document, book, {entry.actor for entry in past if entry.actor})
        arrival.run(await referee.look(actor))  # a trial, to refuse before anything is written
    try:
        for start in range(0, len(past), _ROWS_A_COMMIT):
            await store.writer.commit(Write({Statement.ADD_ENTRY: list(past[start : start + _ROWS_A_COMMIT])}))
        return await referee.act(actor, arrival)
    except Unconfirmed:
        raise
    except Exception:
        if not await store.ledger(actor.server).of_interaction(id_):
            await store.erase_entries(actor.server, id_)
        raise


def _unpack(document: game_files.GameFile, actor: Actor) -> Book:
    """The game's records, tried against its rules. From another server, all its scenes become this channel."""
    house = standard().under(document.house)
    book = Book({})
    amendments.apply(book, document.rules)
    records = document.records if document.server == actor.server else game_files.moved(document.records, actor.channel)
    for kind in _TRAVELS:
        loaded = [codec.load(kind.shelf, data) for data in records.get(kind.shelf, ())]
        for record in sorted(loaded, key=lambda record: getattr(record, "round", 0)):
            book.put(record)
    Limit.CHARACTERS.check(len(book.shelf(Character)))
    table = Table({}, house, Random(), rules=house.under(document.rules))
    table.writes = dict(book.writes)
    for character in book.all(Character):
        proper(character.name)
        arrivals.check_bounds(follow(table, character))
    for request in book.all(Request):
        verdicts.obstacle(table, request)
    return book


def _past(document: game_files.GameFile, actor: Actor, game: int) -> Iterator[Entry]:
    last = 0
    for told in map(orjson.loads, document.entries):
        fields = game_files.read_entry(told, at_home=document.server == actor.server, channel=actor.channel)
        if not last < fields["number"] < 2**30:
            raise ValueError("the entries are out of order")
        last = fields["number"]
        reports = [replace(report, offers=[]) for report in codec.load_reports(fields.pop("reports"))]
        if not reports:
            raise ValueError(f"entry {last} has no report")
        sealed: dict[str, Any] = {
            "revision": None,
            "interaction": None,
            "power": "sealed",
            "edition": 0,
            "rolled": False,
        }
        blank: dict[str, Any] = {"reads": "", "reverses": "", "changes": "[]"}
        yield Entry(server=actor.server, game=game, reports=codec.dump_reports(reports), **fields, **sealed, **blank)


@move("game", "admin")
def _arrive(
    turn: Turn, id_: int, name: str | None, document: game_files.GameFile, book: Book, actors: set[int]
) -> None:
    at_home, settings = document.server == turn.server.id, document.game
    ruleset = 0
    if document.house:
        title = rulesets.free_name(proper(document.ruleset), rulesets.offered(turn))
        ruleset = rulesets.establish(turn, title, document.house, id_ + 1)
    name = name or rulesets.free_name(proper(settings.name), (game.name for game in turn.games))
    game = Game(id_, name, ruleset, channels=(turn.actor.channel,), remind_hours=settings.remind_hours)
    released = games.found(turn, replace(game, gms=settings.gms, gm_roles=settings.gm_roles) if at_home else game)

    new = turn.book(id_)
    new.writes = dict(book.writes)
    _settle_portraits(turn, new, id_, document.portraits)
    for user in actors | {one.owner for one in new.all(Character)} | {one.user for one in new.all(Request)}:
        turn.home.put(Member(user))
    turn.power, turn.forgets = "sealed", True
    counts = f"{plural(len(new.shelf(Character)), 'character')} and {plural(len(document.entries), 'entry', 'entries')}"
    report = turn.table.announce(f"{name} is restored", f"It has {counts}, and is played in this channel.", *released)
    report.lines.append("The Fate Deck is freshly shuffled, and entries from before now can't be undone.")
    report.hint = "" if at_home else "Name its GM with `/game gm`."


def _settle_portraits(turn: Turn, book: Book, game: int, portraits: Mapping[str, bytes]) -> None:
    for character in book.all(Character):
        key = f"portrait/{game}/{character.number}"
        book.put(
            replace(character, portrait=keep_portrait(turn, character.owner, portraits.get(character.portrait), key))
        )
    for request in book.all(Request):
        if request.details.get("portrait"):
            book.put(replace(request, details={**request.details, "portrait": ""}))
