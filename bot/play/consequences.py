"""What a change of rules does to the odds, the characters and the waiting requests of every game that it reaches."""

import asyncio
from collections.abc import Iterable, Iterator

from bot.play.turn import Turn
from bot.rules import amendments, changes, verdicts
from bot.rules.records import Patch, Request
from bot.rules.rulebook import Rulebook, house_layer, standard
from bot.rules.settings import settings, split
from bot.rules.table import Table, layer_of
from bot.store.directory import Game

_MOST_LINES = 250


async def tell(turn: Turn) -> None:
    """Add to the open report all that follows from what the turn has written so far."""
    here = next(game for game in turn.games if game.id == turn.game.id)
    others = [game for game in turn.games if game.id != here.id and _amended(turn, game)]
    await turn.open_games([here, *others])
    lines = await asyncio.to_thread(_work_out, turn, here, others)
    turn.table.tell(*lines[:_MOST_LINES])
    if len(lines) > _MOST_LINES:
        turn.table.tell(f"…and {len(lines) - _MOST_LINES:,} more.")


def _amended(turn: Turn, game: Game) -> bool:
    return bool(game.ruleset and game.ruleset in turn.books and turn.books[game.ruleset].writes)


def _work_out(turn: Turn, here: Game, others: list[Game]) -> list[str]:
    table = turn.table
    houses = {id_: standard().under(layer_of(turn.book(id_))) for id_ in {game.ruleset for game in (here, *others)}}
    old, new = table.house, houses[here.ruleset]
    house_edits = amendments.difference(house_layer(old), house_layer(new))
    own_edits = {path: patch for (shelf, path), patch in table.writes.items() if shelf == Patch.shelf}
    after = _under(table, new)
    lines = [
        *amendments.describe(old, new, house_edits),
        *amendments.shifted_odds(old, new),
        *amendments.describe(table.rules, after.rules, own_edits),
        *_overlaps(after, house_edits),
        *_between(turn.table_of(turn.game), after, [*house_edits, *own_edits]),
    ]
    for game in others:
        before = turn.table_of(game)
        edits = [path for shelf, path in turn.books[game.ruleset].writes if shelf == Patch.shelf]
        after = _under(before, houses[game.ruleset])
        reached = [*_overlaps(after, edits), *_between(before, after, edits)]
        lines += [f"{game.name} plays by it too{':' if reached else '.'}", *reached]
    return lines


def _under(table: Table, house: Rulebook) -> Table:
    fork = table.fork(rules=house.under(table.layer))
    fork.house = house
    return fork


def _between(before: Table, after: Table, paths: list[str]) -> list[str]:
    if not changes.of_substance(before.rules, after.rules, paths):
        return []
    stuck = [
        f"Request #{request.number} can't be approved under these rules, and waits to be denied."
        for request in after.all(Request)
        if verdicts.obstacle(after, request) and not verdicts.obstacle(before, request)
    ]
    return [*changes.under_new_rules(before, after, paths), *stuck]


def _overlaps(table: Table, house_edits: Iterable[str]) -> Iterator[str]:
    """Where what the house has just written meets what this game wrote for itself."""
    own = table.shelf(Patch)
    for model, key in (split(path) for path in house_edits if own and path not in settings()):
        catalog = table.rules.catalog(model)
        if key not in catalog:
            continue
        if catalog.path(key) in own:
            yield f"This game has its own version of {catalog.name(key)}, which still stands here."
        elif catalog.namesakes[catalog.folded[key]] > 1:
            yield f"This game now has two called {catalog.name(key)}. Pick one from the suggestions to rename it."
