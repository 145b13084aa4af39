"""Nobody waits in silence: each wait gets one reminder, gathered with the others into one message."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from bot.play.turn import Turn, move
from bot.rules import conduct, verdicts
from bot.rules.limits import Limit
from bot.rules.names import plural, present, tidy
from bot.rules.records import Character, Request
from bot.rules.refusal import Refusal
from bot.rules.report import Offer
from bot.rules.traditions import follow
from bot.store.directory import Absence, Game, Reminder
from bot.store.ledger import mark

HOUR, DAY = 3600, 86400
_MOST_LINES = 15


class Wait(NamedTuple):
    id: str
    since: float
    on: int | None  # a player, or the GMs
    channel: int
    text: str
    character: int = 0  # whose last scene to post in, when there is no channel


def is_away(turn: Turn, user: int) -> bool:
    absence = turn.home.shelf(Absence).get(str(user))
    return absence is not None and absence.until > turn.actor.now


@move("game")
def away(turn: Turn, days: int, note: str) -> None:
    user, active = turn.actor.user, turn.active()
    who = f"{active.name}'s player" if active and not turn.gm else "The GM" if turn.gm else "A player"
    if days:
        turn.home.put(Absence(user, turn.actor.now + days * DAY))
        report = turn.table.announce(
            f"{who} is away for {plural(days, 'day')}", "No reminder will ping them meanwhile."
        )
        report.hint = "Back early? Use `/away` with 0 days."
    elif is_away(turn, user):
        turn.home.drop(Absence(user, 0))
        report = turn.table.announce(f"{who} is back")
    else:
        raise Refusal("You are not away. Give the number of days that you will be.")
    report.say, report.player, report.address = tidy(note, Limit.LINE), user, "mention"


def wind(turn: Turn, *, afresh: bool) -> None:
    """Any move may start a wait, so make sure that the game is looked at by the time one could be due."""
    game = turn.home.get(Game, turn.game.id) if afresh else turn.game
    if not game or not game.remind_hours:
        return
    reminder = turn.table.get(Reminder) or Reminder()
    due = turn.actor.now + (0 if afresh else game.remind_hours * HOUR)
    if reminder.due is None or due < reminder.due:
        turn.table.put(replace(reminder, due=due))


def _waits(turn: Turn) -> Iterator[Wait]:
    table = turn.table
    for request in table.all(Request):
        named = request.character and not request.secret
        what = verdicts.title(table, request) if named else f"Request #{request.number}"
        channel = turn.game.gm_channel or request.channel
        yield Wait(f"request/{request.number}", request.at, None, channel, f"{what} waits for the GM")
    for character in table.party:
        follower, name = follow(table, character), character.name
        if conduct.standing(follower) == "apostate":
            since = conduct.of(follower).fell_at
            text = f"{name} must choose a path with `/apostasy`"
            yield Wait(f"apostate/{character.number}/{since}", since, character.owner, 0, text, character.number)
        scene = table.scene(character.combat) if character.combat else None
        if scene and character.acted_beat != scene.beat and not character.working:
            id_, text = f"round/{character.number}/{scene.beat}", f"Round {scene.round} waits for {name}"
            yield Wait(id_, scene.round_began, character.owner, scene.channel, text)


def _reachable(turn: Turn, wait: Wait) -> bool:
    game = turn.game
    if wait.on:
        return not is_away(turn, wait.on)
    return bool(game.gm_roles) or not game.gms or not all(is_away(turn, gm) for gm in game.gms)


def review(turn: Turn) -> list[Wait]:
    """The waits that are due their reminder now. Sets when to look again, taking these as told."""
    table, now, patience = turn.table, turn.actor.now, turn.game.remind_hours * HOUR
    reminder = table.get(Reminder) or Reminder()
    waits = list(_waits(turn)) if patience and not turn.game.archived else []
    untold = [wait for wait in waits if wait.id not in reminder.told]
    rested = now >= reminder.last + patience / 2
    due = [wait for wait in untold if rested and wait.since + patience <= now and _reachable(turn, wait)]
    last, later = now if due else reminder.last, [wait for wait in untold if wait not in due]
    times = (wait.since + patience if _reachable(turn, wait) else now + HOUR for wait in later)
    again = max(min(times), last + patience / 2) if later else None
    table.put(Reminder(again, tuple(wait.id for wait in waits if wait not in later), last))
    return sorted(due, key=lambda wait: wait.since)


def look_again(turn: Turn) -> None:
    """Set the next look when nothing is due. Anything that has just fallen due is left for the next sweep."""
    if review(turn):
        turn.table.writes.clear()


@move("reminder")
async def remind(turn: Turn) -> None:
    table, reminder = turn.table, turn.table.get(Reminder)
    if not reminder or reminder.due is None or reminder.due > turn.actor.now or not (due := review(turn)):
        raise Refusal("Nothing is due.")
    turn.power = "sealed"
    lines = [f"{wait.text}." for wait in due[:_MOST_LINES]]
    report = table.announce(
        "Still waiting", *lines, *present(len(due) > _MOST_LINES and f"…and {len(due) - _MOST_LINES} more.")
    )
    report.tone, report.summons = "waiting", list(dict.fromkeys(wait.on for wait in due if wait.on))
    if any(wait.on is None for wait in due):
        report.address = "gms"
        report.offers.append(Offer("queue", "Open the queue"))
    # Players can't see the GM's channel, so their scene comes first.
    first = min(due, key=lambda wait: wait.on is None)
    table.channel = first.channel or await _last_seen(turn, first.character)


async def _last_seen(turn: Turn, character: int) -> int:
    own = await turn.ledger.page(1, subject=mark(None, Character.shelf, character))
    return (own or await turn.ledger.page(1))[0].channel
