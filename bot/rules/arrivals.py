"""A character as a document that can leave one game and arrive in another."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from bot.rules import characters, conduct, effects, petitions
from bot.rules.fields import own_key
from bot.rules.follower import AnyFollower, Tradition
from bot.rules.limits import Limit
from bot.rules.names import listing, one_of, tidy
from bot.rules.records import Character, Conduct
from bot.rules.refusal import Refusal
from bot.rules.report import Report
from bot.rules.table import Table
from bot.rules.traditions import TRADITIONS

FORMAT = 1
_KEYS = ("format", "name", "tradition", "faith", "stats", "state", "effects", "portrait")
_CONDUCT = ("difficulty", "standing", "heresy")
_MOST_PARTS = 3000


@cache
def _adapter(tradition: Tradition) -> TypeAdapter[Any]:
    return TypeAdapter(tradition.State)


def _portable(value: Any, local: Collection[str]) -> Any:
    if isinstance(value, dict):
        return {key: _portable(item, local) for key, item in value.items() if key not in local}
    return value


def _dump(tradition: Tradition, state: Any) -> dict[str, Any]:
    dumped: dict[str, Any] = _portable(_adapter(tradition).dump_python(state, mode="json"), tradition.local)
    return dumped


def export(follower: AnyFollower) -> dict[str, Any]:
    character, state = follower.character, _dump(type(follower), follower.state)
    stats = {key: state.pop(key) for key in follower.stats}
    if follower.communes:
        held = conduct.of(follower)
        state |= {"difficulty": held.difficulty, "standing": conduct.standing(follower), "heresy": held.heresy}
    head = {"format": FORMAT, "name": character.name, "tradition": character.tradition, "faith": character.faith}
    return head | {"stats": stats, "state": state, "effects": [effects.describe(one) for one in character.effects]}


def _count_parts(value: Any, depth: int = 0) -> int:
    Limit.NESTING.check(depth)
    if isinstance(value, str) and value != tidy(value, Limit.LINE):
        raise Refusal("A text in the file has a line break or a hidden character. Put it on one line.")
    parts = [*value, *value.values()] if isinstance(value, dict) else value if isinstance(value, list) else ()
    return 1 + sum(_count_parts(part, depth + 1) for part in parts)


def _section(document: Mapping[str, Any], name: str, keys: Collection[str]) -> dict[str, Any]:
    if not isinstance(section := document.get(name) or {}, dict):
        raise Refusal(f"“{name}” must hold keys and values. `/character export` shows the form.")
    if _count_parts(section) > _MOST_PARTS:
        raise Refusal(f"“{name}” holds far more than a character can have.")
    return {own_key(key, keys, f"key in {name}"): value for key, value in section.items()}


def _read(table: Table, owner: int, document: Mapping[str, Any]) -> tuple[Character[Any], bool]:
    """The character in a document, and whether the document gave it any state."""
    document = {own_key(key, _KEYS, "key in a character file"): value for key, value in document.items()}
    if document.get("format", FORMAT) != FORMAT:
        raise Refusal(f"That file's format is not {FORMAT}, so it may come from a newer Orison.")
    name, faith, chapter = document.get("name"), document.get("faith"), document.get("tradition", "")
    if not (isinstance(name, str) and isinstance(faith, str) and isinstance(chapter, str)):
        raise Refusal("A character file needs a name and a faith, as text. `/character export` shows the form.")
    path = f"{one_of(chapter, TRADITIONS, 'tradition')}.faiths.{faith}" if chapter else ""
    tradition, key = characters.find_faith(table.rules, path if path in characters.faiths(table.rules) else faith)
    fields = _dump(tradition, tradition.novice(table.rules, key))
    stats, given = _section(document, "stats", tradition.stats), _section(document, "state", [*fields, *_CONDUCT])
    held = {part: given.pop(part) for part in _CONDUCT if part in given}
    try:
        state = _adapter(tradition).validate_python(_portable(fields | given | stats, tradition.local), extra="forbid")
        ladder = (
            TypeAdapter(Conduct).validate_python(held | {"faithless": held.get("standing") == "faithless"})
            if held
            else None
        )
    except ValidationError as error:
        first = error.errors()[0]
        raise Refusal(f"{'.'.join(map(str, first['loc']))}: {first['msg']}. Mend the file and try again.") from None
    portrait = document.get("portrait", "")
    return Character(0, owner, name, tradition.key, key, state, ladder, portrait), bool(given or held)


def check_bounds(follower: AnyFollower) -> None:
    Limit.CULTS.check(len(follower.worships()))
    for figure in follower.all_figures():
        characters.read_value(figure, str(int(figure.value)))


def land(table: Table, owner: int, document: Mapping[str, Any]) -> AnyFollower:
    character, has_state = _read(table, owner, document)
    follower = characters.admit(table, character)
    if reason := follower.dormant:
        raise Refusal(reason)
    check_bounds(follower)
    if has_state:
        follower.character = replace(follower.character, acted=_has_a_past(table, follower))
    else:
        follower.renew()
    stats = [f"{figure.label} {figure.show()}" for figure in follower.figures() if not figure.pool]
    table.tell(
        f"{follower.name} joins the game, following {listing(follower.faiths.names(follower.worships()))}.",
        f"{', '.join(stats)}.",
        ", ".join(filter(None, [*map(str, follower.pools()), follower.standing()])) + ".",
        f"Miracles: {listing(follower.miracles.names(follower.repertoire())) or 'none'}.",
    )
    return follower


def _has_a_past(table: Table, follower: AnyFollower) -> bool:
    """Whether it has anything that a player couldn't have given a new character."""
    novice = type(follower)(table.fork(), replace(follower.character, conduct=None))
    novice.renew()
    earned = any(figure.needs_gm and figure.value for figure in follower.figures()) or len(follower.worships()) > 1
    moved = [
        figure for figure in follower.all_figures() if figure.standing and figure.key != "difficulty" and figure.value
    ]
    same = (novice.pools(), novice.standing()) == (follower.pools(), follower.standing())
    return earned or bool(moved) or not same or not set(follower.repertoire()) <= set(novice.repertoire())


def arrive(table: Table, document: Mapping[str, Any]) -> AnyFollower | None:
    """The new character, or None when it must wait for the GM."""
    trial = table.fork()
    with trial.reporting(Report("")):
        arrival = land(trial, table.user, document)
    if not table.gm and _has_a_past(trial, arrival):
        kept = export(arrival) | {"portrait": arrival.character.portrait}
        petitions.file(table, "arrival", None, details=kept)
        return None
    with table.reporting(Report(f"{arrival.name} arrives", character=table.number, player=table.user)):
        return land(table, table.user, document)
