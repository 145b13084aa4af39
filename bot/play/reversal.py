"""Running stored changes backwards, for an undo or a ruleset's revert."""

from collections.abc import Sequence

from bot.play.turn import Turn
from bot.rules.refusal import Refusal
from bot.store import codec, deltas


def run_backwards(turn: Turn, made: Sequence[deltas.Change]) -> None:
    """Put in the turn's books what was there before these changes."""
    records: dict[tuple[int, str, str], codec.Json] = {}
    for change in reversed(made):
        place = change.book, change.shelf, change.key
        data = records[place] if place in records else codec.dump(turn.book(change.book).stored(place[1:]))
        try:
            records[place] = deltas.apply(data, change.reverse())
        except deltas.Diverged:
            raise Refusal("That has been changed again since, so it can't be taken back. Set it by hand.") from None
    for (book, shelf, key), data in records.items():
        turn.book(book).writes[shelf, key] = data and codec.load(shelf, data)
