"""Making characters, and changing them."""

from collections.abc import Mapping
from typing import Any

from bot.play.turn import Turn, Who, move
from bot.rules import arrivals, characters
from bot.rules.records import Character
from bot.rules.refusal import Refusal
from bot.store.directory import Seat
from bot.store.statements import Statement


@move("character")
def create(turn: Turn, name: str, faith: str) -> None:
    follower = characters.create(turn.table, name, faith)
    turn.table.put(Seat(turn.actor.user, follower.number))
    with follower.reporting(f"{follower.name} joins the game"):
        turn.table.tell(f"{follower.role} of {follower.faith.name}.")


@move("character", bookkeeping=True)
def switch(turn: Turn, who: Who) -> None:
    follower, active = turn.own(who), turn.active()
    if active and active.number == follower.number:
        raise Refusal(f"You are already playing {follower.name}.")
    turn.table.put(Seat(turn.actor.user, follower.number))
    with follower.reporting(f"Now playing {follower.name}", story=False):
        pass


@move("character", bookkeeping=True)
def set_stats(turn: Turn, who: Who, stats: Mapping[str, str], cult: str | None = None) -> None:
    characters.set_stats(turn.own(who), stats, cult)


@move("character")
def learn(turn: Turn, who: Who, miracle: str, cult: str | None) -> None:
    characters.learn(turn.own(who), miracle, cult)


@move("character")
def join(turn: Turn, who: Who, cult: str) -> None:
    characters.join(turn.own(who), cult)


def keep_portrait(turn: Turn, owner: int, picture: bytes | None, key: str = "") -> str:
    if not picture:
        return ""
    key = key or f"portrait/{turn.game.id}/{turn.table.number}"
    turn.extra.add(Statement.PUT_FILE, turn.server.id, key, owner, picture, None)
    return key


@move("character", bookkeeping=True)
def edit(turn: Turn, who: Who, name: str | None, picture: bytes | None, *, remove_portrait: bool) -> None:
    follower = turn.own(who)
    portrait = keep_portrait(turn, follower.character.owner, picture) if picture or remove_portrait else None
    characters.edit(follower, name, portrait)


@move("character")
def retire(turn: Turn, who: Who) -> None:
    characters.retire(turn.own(who))


@move("character")
def arrive(turn: Turn, document: Mapping[str, Any], picture: bytes | None) -> None:
    portrait = keep_portrait(turn, turn.actor.user, picture)
    if follower := arrivals.arrive(turn.table, {**document, "portrait": portrait}):
        turn.table.put(Seat(turn.actor.user, follower.number))


async def export(turn: Turn, who: Who) -> tuple[dict[str, Any], bytes | None]:
    follower = turn.own(who)
    return arrivals.export(follower), await portrait_of(turn, follower.number)


async def portrait_of(turn: Turn, number: int | None) -> bytes | None:
    character = turn.table.get(Character, number or 0)
    return await turn.store.file(turn.server.id, character.portrait) if character and character.portrait else None
