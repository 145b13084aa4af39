"""What players do at the table."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.play.turn import Turn, Who, move
from bot.rules import casting, commune, conduct, effects, judgement, rest, workings
from bot.rules.records import Act, Call, RequestKind
from bot.rules.refusal import Refusal

_MENTION = re.compile(r"<@!?([1-9]\d{0,19})>")


@move("cast")
def cast(turn: Turn, who: Who, call: Call, say: str) -> None:
    def named(mention: re.Match[str]) -> str:
        character = turn.active(int(mention[1]))
        return character.name if character else mention[0]

    casting.cast(turn.own(who), replace(call, target=_MENTION.sub(named, call.target)), say)


@move("cast")
def choose_die(turn: Turn, who: Who, cast: int, face: int) -> None:
    turn.own(who).pick_die(cast, face)


@move("cast")
def stop(turn: Turn, who: Who, working: int | None = None) -> None:
    workings.stop(turn.own(who), working)


@move("cast")
def end_effect(turn: Turn, who: Who, effect: int) -> None:
    effects.end(turn.own(who), effect)


@move("worship")
def worship(turn: Turn, who: Who, act: Act, say: str) -> None:
    casting.worship(turn.own(who), act, say)


@move("character")
def prepare(turn: Turn, who: Who, miracles: Sequence[str]) -> None:
    casting.prepare(turn.own(who), miracles)


@move("rest")
def take_rest(turn: Turn, who: Who, hours: int) -> None:
    rest.rest(turn.own(who), hours)


@move("roll")
def roll(turn: Turn, who: Who, dice: str, reason: str, edge: str | None, cult: str | None, *, secret: bool) -> None:
    # A GM's own secret must not become a player's for the GM having last switched to that player's character.
    borrowed = secret and who is None and (active := turn.active()) and active.owner != turn.actor.user
    casting.roll(
        turn.table, None if borrowed else turn.own_if_any(who), dice, reason=reason, edge=edge, cult=cult, secret=secret
    )


@move("deck")
def draw(turn: Turn, count: int, end: str, *, secret: bool) -> None:
    commune.draw(turn.table, count, end, secret=secret)


@move("request")
def submit_deed(turn: Turn, who: Who, kind: RequestKind, description: str, link: str = "") -> None:
    judgement.submit(turn.own(who), kind, description, link)
    if kind == "confession":
        turn.power = "gm"


@move("request")
def submit_post(turn: Turn, author: int | None, signed: str, description: str, link: str) -> None:
    """A post as a deed. One sent through a webhook has no author, only the name that it was `signed` with."""
    who: Who = None
    if author is None:
        who = turn.named(signed)
    elif author != turn.actor.user:
        if not turn.gm or not (theirs := turn.active(author)):
            raise Refusal("That post is somebody else's. Submit one of your own, or use `/deed submit`.")
        who = theirs.number
    judgement.submit(turn.own(who), "deed", description, link)


@move("character")
def turn_heretic(turn: Turn, who: Who, heresy: str) -> None:
    conduct.turn_heretic(turn.own(who), heresy)


@move("character")
def abandon_faith(turn: Turn, who: Who) -> None:
    conduct.abandon(turn.own(who))
