"""Records and reports as JSON, validated on the way back in."""

from functools import cache
from typing import Any

import orjson
from pydantic import TypeAdapter

from bot.rules.book import Record
from bot.rules.deck import Deck
from bot.rules.records import Character, Clock, Patch, Request, Scene
from bot.rules.report import Report
from bot.rules.traditions import TRADITIONS
from bot.store import directory as d

Json = Any
_OF_THE_RULES = (Character, Clock, Deck, Patch, Request, Scene)
_OF_THE_SERVER = (d.Game, d.Ruleset, d.Edition, d.Member, d.Seat, d.Absence, d.Departure)
_OF_MESSAGES = (d.Card, d.Board, d.Shortlist, d.Reminder, d.Letter)
KINDS: dict[str, type[Record]] = {kind.shelf: kind for kind in (*_OF_THE_RULES, *_OF_THE_SERVER, *_OF_MESSAGES)}
_REPORTS = TypeAdapter(list[Report])


@cache
def adapter(shelf: str, tradition: str | None = None) -> TypeAdapter[Any]:
    kind: Any = KINDS[shelf]
    return TypeAdapter(kind[TRADITIONS[tradition].State] if tradition else kind)


def dump(record: Record | None) -> Json:
    if record is None:
        return None
    return adapter(record.shelf, getattr(record, "tradition", None)).dump_python(record, mode="json", exclude_none=True)


def load(shelf: str, data: Json) -> Any:
    return adapter(shelf, data["tradition"] if shelf == Character.shelf else None).validate_python(data)


def text(data: Json) -> str:
    return orjson.dumps(data).decode()


def dump_reports(reports: list[Report]) -> str:
    return _REPORTS.dump_json(reports, exclude_defaults=True).decode()


def load_reports(stored: str) -> list[Report]:
    return _REPORTS.validate_json(stored)
