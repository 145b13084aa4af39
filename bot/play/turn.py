"""One person's turn: their game as it stands, what they may do in it, and what they have done so far."""

from collections.abc import Awaitable, Callable, Collection, Iterable
from dataclasses import dataclass
from functools import wraps
from random import Random
from typing import Any, Concatenate, NamedTuple, ParamSpec

from bot.rules.book import Book
from bot.rules.follower import AnyFollower
from bot.rules.names import beginning, fold, listing, pick
from bot.rules.records import Character
from bot.rules.refusal import Refusal
from bot.rules.rulebook import Rulebook, standard
from bot.rules.table import Table, layer_of
from bot.rules.traditions import follow
from bot.store.directory import FIRST_GAME, HOME, Game, Seat
from bot.store.ledger import Kind, Ledger, Power
from bot.store.servers import Server
from bot.store.store import Store
from bot.store.writer import Write

P = ParamSpec("P")
Who = str | int | None  # a name as typed, a number from a button, or the caller's active character

_UNTOUCHED = Game(FIRST_GAME, "Main game")


class Actor(NamedTuple):
    server: int
    now: float
    user: int = 0  # none when the bot acts by itself
    interaction: int | None = None
    places: tuple[int, ...] = (0,)  # the channel, then its parent, then the category
    roles: Collection[int] = ()
    admin: bool = False
    game: int | str | None = None  # from a button or an option, when it isn't the channel's

    @property
    def channel(self) -> int:
        return self.places[0]


def games_in(home: Book) -> list[Game]:
    """Oldest first. The first game has no record until something about it is changed."""
    return sorted({str(FIRST_GAME): _UNTOUCHED, **home.shelf(Game)}.values(), key=lambda game: game.id)


def default_game(games: list[Game]) -> Game:
    return next((game for game in games if game.default), games[0])


def find_game(home: Book, actor: Actor) -> Game:
    games = games_in(home)
    if isinstance(actor.game, str):
        return pick(actor.game, {game: game.name for game in games}, "game")
    if actor.game is not None:
        if game := next((game for game in games if game.id == actor.game), None):
            return game
        raise Refusal("That belongs to a game that is no longer on this server.")
    bound = (game for place in actor.places for game in games if place in game.channels)
    if game := next(bound, None):
        return game
    desks = [game for game in games if actor.channel in (game.gm_channel, game.log_channel) and is_gm(game, actor)]
    return desks[0] if actor.user and len(desks) == 1 else default_game(games)


def is_gm(game: Game, actor: Actor) -> bool:
    if not game.gms and not game.gm_roles:
        return actor.admin
    return actor.user in game.gms or any(role in actor.roles or role == actor.server for role in game.gm_roles)


class Turn:
    def __init__(self, store: Store, server: Server, home: Book, game: Game, actor: Actor, rng: Random) -> None:
        self.store, self.server, self.home, self.game, self.actor = store, server, home, game, actor
        self._rng = rng
        self.table = self.table_of(game)
        self.gm = self.table.gm
        self.books: dict[int, Book] = {HOME: home, game.id: self.table}
        self.extra = Write()  # rows that go into the same transaction, beside the books'
        self.power: Power = "player"
        self.reverses: list[int] = []
        self.forgets = False  # the entry keeps no copy of what changed

    def afresh(self) -> "Turn":
        """The same turn with nothing done yet, to try something on."""
        return Turn(self.store, self.server, Book(self.home.shelves), self.game, self.actor, self._rng)

    @property
    def ledger(self) -> Ledger:
        return self.store.ledger(self.server.id, self.game.id)

    @property
    def games(self) -> list[Game]:
        return games_in(self.home)

    def house(self, ruleset: int) -> Rulebook:
        if not ruleset:
            return standard()
        return self._rulebook(ruleset, standard(), ruleset)

    def _rulebook(self, key: object, beneath: Rulebook, book: int) -> Rulebook:
        if key not in self.server.rulebooks:
            self.server.rulebooks[key] = beneath.under(layer_of(Book(self.server.books[book])))
        rules: Rulebook = self.server.rulebooks[key]
        return rules

    def table_of(self, game: Game) -> Table:
        """A game's books must have been opened."""
        actor, house = self.actor, self.house(game.ruleset)
        return Table(
            self.server.books[game.id],
            house,
            self._rng,
            rules=self._rulebook((game.ruleset, game.id), house, game.id),
            number=self.server.numbers[game.id] + 1,
            now=actor.now,
            channel=actor.channel,
            user=actor.user,
            gm=is_gm(game, actor),
        )

    async def open(self, *books: int) -> None:
        await self.store.servers.open(self.server, *books)

    async def open_games(self, games: Iterable[Game]) -> None:
        await self.open(*(book for game in games for book in (game.id, game.ruleset)))

    def book(self, id_: int) -> Book:
        """Another of the server's books to write in: an opened one, or a new one."""
        return self.books.setdefault(id_, Book(self.server.books.get(id_, {})))

    def require(self, power: Power) -> None:
        if reason := self.barred_from(power):
            raise Refusal(reason)

    def barred_from(self, power: Power) -> str:
        game = self.game
        if power == "gm" and not self.gm:
            advice = "Make yourself one with `/game gm`." if self.actor.admin else "Ask one of them."
            return f"Only a GM of {game.name if len(self.games) > 1 else 'this game'} can do that. {advice}"
        if power == "admin" and not self.actor.admin:
            return "Only a server admin (Manage Server) can do that. Ask one of them."
        if power == "rules" and not self.actor.admin:
            if not (self.gm and game.gms_edit_rules):
                return "Only a server admin can change the ruleset, unless they let the GMs with `/game settings`."
            if game.ruleset and any(other.ruleset == game.ruleset and other.id != game.id for other in self.games):
                return "Another game uses this ruleset too, so only a server admin can change it."
        return ""

    def named(self, name: str) -> int | None:
        return next((one.number for one in self.table.party if fold(one.name) == fold(name)), None)

    def active(self, user: int | None = None) -> Character[Any] | None:
        """The character that the caller, or that user, last switched to, or else their newest."""
        table, user = self.table, user or self.actor.user
        seat = table.shelf(Seat).get(str(user))
        seated = table.shelf(Character).get(str(seat.character)) if seat else None
        if seated and not seated.retired:
            return seated
        return max((one for one in table.party if one.owner == user), key=lambda one: one.number, default=None)

    def anyone(self, who: Who) -> AnyFollower:
        """A character to look at."""
        table = self.table
        if who is None:
            if not (character := self.active()):
                advice = "Name one in character, or make your own" if self.gm and table.party else "Make one"
                raise Refusal(f"You have no character in this game yet. {advice} with `/character create`.")
        elif isinstance(who, int):
            character = table.get(Character, who)
            if not character or character.retired:
                raise Refusal("That character has left the game since. `/party` shows who is here.")
        else:
            party = {one.number: one.name for one in table.party}
            retired = any(one.retired and fold(one.name) == fold(who) for one in table.all(Character))
            if retired and not beginning(who, party):
                raise Refusal(
                    "That character has retired. `/history` still has their story, and the GM can `/undo` it."
                )
            character = table.shelf(Character)[str(pick(who, party, "character"))]
        return follow(table, character)

    def own(self, who: Who) -> AnyFollower:
        """A character to act for: the caller's own, or anybody's for a GM."""
        follower = self.anyone(who)
        if follower.character.owner != self.actor.user:
            if not self.gm:
                mine = listing((one.name for one in self.table.party if one.owner == self.actor.user), "or")
                advice = f"You play {mine}." if mine else "Make your own with `/character create`."
                raise Refusal(f"Only {follower.name}'s player or the GM can do that. {advice}")
            self.table.standing_in = True
        return follower

    def own_if_any(self, who: Who) -> AnyFollower | None:
        return self.own(who) if who is not None or self.active() else None


@dataclass(frozen=True, slots=True)
class Move:
    """A use case with its arguments, ready for the referee to run."""

    kind: Kind
    power: Power
    run: Callable[[Turn], Awaitable[None] | None]
    bookkeeping: bool  # it goes to the log channel, where there is one


def move(
    kind: Kind, power: Power = "player", *, bookkeeping: bool = False
) -> Callable[[Callable[Concatenate[Turn, P], Awaitable[None] | None]], Callable[P, Move]]:
    """Declare a use case that changes something: what kind of entry it makes, and who may make it."""

    def declare(rule: Callable[Concatenate[Turn, P], Awaitable[None] | None]) -> Callable[P, Move]:
        @wraps(rule)
        def bind(*args: P.args, **kwargs: P.kwargs) -> Move:
            return Move(kind, power, lambda turn: rule(turn, *args, **kwargs), bookkeeping)

        return bind

    return declare
