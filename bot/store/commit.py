"""A turn as rows for the disk, and then as changes to memory."""

from collections.abc import Mapping

from bot.rules.book import Book
from bot.rules.records import Patch
from bot.store import codec, deltas
from bot.store.ledger import Entry
from bot.store.servers import Server
from bot.store.statements import Statement
from bot.store.writer import Write


class Commit(Write):
    """What one turn writes: the records in its books that really changed, and the entry that says how."""

    __slots__ = ("books", "changes", "entry", "growth", "server")

    def __init__(self, server: Server, books: Mapping[int, Book], extra: Write | None = None) -> None:
        super().__init__()
        self.server, self.books, self.growth = server, books, 0
        self.changes: list[deltas.Change] = []
        self.entry: Entry | None = None
        if extra:
            self.rows.update(extra.rows)
        for id_, book in books.items():
            for (shelf, key), new in book.writes.items():
                if new == (old := book.stored((shelf, key))):
                    continue
                before, after = codec.dump(old), codec.dump(new)
                data = codec.text(after) if new else ""
                if new:
                    self.add(Statement.PUT_RECORD, server.id, id_, shelf, key, data, new.alarm)
                else:
                    self.add(Statement.DROP_RECORD, server.id, id_, shelf, key)
                if id_ in server.books:
                    self.growth += len(data) - (len(codec.text(before)) if old else 0)
                if (new or old).in_ledger:
                    self.changes += [deltas.Change(id_, shelf, key, *one) for one in deltas.between(before, after)]

    def enter(self, made: Entry) -> None:
        self.entry = made
        self.add(Statement.ADD_ENTRY, *made)

    def apply(self) -> None:
        server = self.server
        for id_, book in self.books.items():
            for (shelf, key), new in book.writes.items():
                if shelf == Patch.shelf:
                    server.rulebooks.clear()
                if id_ not in server.books:
                    continue
                if new is None:
                    server.books[id_].get(shelf, {}).pop(key, None)
                else:
                    server.books[id_].setdefault(shelf, {})[key] = new
        if self.entry:
            server.revision += 1
            server.numbers[self.entry.game] = self.entry.number
