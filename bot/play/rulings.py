"""What the GM does."""

import re
from collections.abc import Iterator

from bot.play.turn import Turn, Who, move
from bot.rules import characters, commune, conduct, judgement, rest, scenes, workings
from bot.rules.judgement import Reward
from bot.rules.records import Ground


@move("judgement", "gm")
def favour(turn: Turn, who: Who, reason: str, reward: Reward) -> None:
    judgement.favour(turn.anyone(who), reason, reward)


@move("judgement", "gm")
def transgression(turn: Turn, who: Who, reason: str, reward: Reward) -> None:
    judgement.transgression(turn.anyone(who), reason, reward)


@move("judgement", "gm", bookkeeping=True)
def adjust(turn: Turn, who: Who, field: str, value: str, cult: str | None) -> None:
    characters.adjust(turn.anyone(who), field, value, cult)


@move("judgement", "gm")
def zeal(turn: Turn, who: Who, duration: str) -> None:
    follower = turn.anyone(who)
    with follower.reporting(f"{follower.name} burns with zeal") as report:
        report.tone, report.address = "good", "mention"
        conduct.inspire(follower, duration)


@move("judgement", "gm")
def vindicate(turn: Turn, who: Who) -> None:
    conduct.vindicate(turn.anyone(who))


@move("judgement", "gm")
def convert(turn: Turn, who: Who, faith: str) -> None:
    characters.convert(turn.anyone(who), faith)


@move("scene", "gm")
def interrupt(turn: Turn, who: Who) -> None:
    workings.stop(turn.anyone(who), interrupted=True)


@move("scene", "gm")
def allow(turn: Turn, who: Who, *, leave: bool) -> None:
    scenes.allow(turn.anyone(who), leave=leave)


@move("rest", "gm")
def party_rest(turn: Turn, left_out: str) -> None:
    rest.party_sleeps(turn.table, list(_each_named(turn, left_out)))


def _each_named(turn: Turn, names: str) -> Iterator[int]:
    if whole := turn.named(names):
        yield whole
    else:
        yield from (turn.anyone(name).number for name in re.split(r"[,;]", names) if name.strip())


@move("deck", "gm")
def shuffle(turn: Turn) -> None:
    commune.reshuffle(turn.table)


@move("scene", "gm")
def combat(turn: Turn, *, start: bool | None) -> None:
    if start is None:
        start = not turn.table.scene().round
    (scenes.start_combat if start else scenes.end_combat)(turn.table)


@move("scene", "gm")
def next_round(turn: Turn, count: int = 1, *, after_beat: int | None = None) -> None:
    scenes.next_round(turn.table, count, after_beat=after_beat)


@move("scene", "gm")
def end_scene(turn: Turn) -> None:
    scenes.end_scene(turn.table)


@move("scene", "gm")
def set_ground(turn: Turn, ground: Ground, faith: str | None) -> None:
    scenes.set_ground(turn.table, ground, faith)


@move("scene", "gm")
def pass_time(turn: Turn, shifts: int | None, days: int | None, until: str | None) -> None:
    scenes.pass_time(turn.table, shifts=shifts, days=days, until=until)
