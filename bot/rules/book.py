"""Immutable records, and the scratch copy of them that one rule works on."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, TypeVar


class Record:
    """A frozen dataclass that is stored whole under its kind and key."""

    __slots__ = ()
    shelf: ClassVar[str]
    # What stands outside the ledger is in no entry, and no undo touches it.
    in_ledger: ClassVar[bool] = True

    @property
    def key(self) -> int | str:
        return ""

    @property
    def alarm(self) -> float | None:
        """The real time at which this record wants attention."""
        return None


R = TypeVar("R", bound=Record)
Place = tuple[str, str]
Shelves = Mapping[str, Mapping[str, Any]]
_EMPTY: Mapping[str, Any] = {}


class Book:
    """Notes what is read and holds back what is written, so that a refused rule leaves nothing behind."""

    def __init__(self, shelves: Shelves) -> None:
        self.shelves = shelves
        self.reads: set[Place] = set()
        self.writes: dict[Place, Any] = {}

    def stored(self, place: Place) -> Any:
        return self.shelves.get(place[0], _EMPTY).get(place[1])

    def get(self, kind: type[R], key: int | str = "") -> R | None:
        place = kind.shelf, str(key)
        self.reads.add(place)
        record: R | None = self.writes[place] if place in self.writes else self.stored(place)
        return record

    def shelf(self, kind: type[R]) -> Mapping[str, R]:
        """Every record of a kind. Looking along a shelf doesn't count as relying on what is there."""
        stored = self.shelves.get(kind.shelf, _EMPTY)
        written = {key: record for (shelf, key), record in self.writes.items() if shelf == kind.shelf}
        if not written:
            return stored
        return {key: record for key, record in {**stored, **written}.items() if record is not None}

    def all(self, kind: type[R]) -> Iterable[R]:
        return self.shelf(kind).values()

    def put(self, record: Record) -> None:
        self.writes[record.shelf, str(record.key)] = record

    def drop(self, record: Record) -> None:
        self.writes[record.shelf, str(record.key)] = None
