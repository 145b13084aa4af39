"""House rulesets: named, versioned, and shared by any of a server's games."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

from bot.files import rulesets as ruleset_files
from bot.play import consequences
from bot.play.reversal import run_backwards
from bot.play.turn import Turn, move
from bot.rules import amendments
from bot.rules.amendments import Amendment
from bot.rules.limits import Limit
from bot.rules.names import clip, fold, listing, pick, proper
from bot.rules.refusal import UNCHANGED, Refusal
from bot.rules.report import Report
from bot.rules.rulebook import Layer, house_layer, standard
from bot.rules.settings import find_setting
from bot.rules.table import layer_of
from bot.store.directory import Edition, Ruleset
from bot.store.ledger import Entry, mark

STANDARD = "Standard"


def name_of(turn: Turn, ruleset: int) -> str:
    found = turn.home.get(Ruleset, ruleset)
    return found.name if found else STANDARD


def version(turn: Turn) -> int:
    return (turn.book(turn.game.ruleset).get(Edition) or Edition()).version


def layer(turn: Turn) -> Layer:
    return house_layer(turn.table.house)


def amendment(turn: Turn) -> Amendment:
    return Amendment(standard(), layer(turn), turn.table.house)


def offered(turn: Turn) -> dict[str, str]:
    """Every ruleset that a game here could use, with a word about each."""
    own = {ruleset.name: "this server's" for ruleset in turn.home.all(Ruleset)}
    taken = set(map(fold, own))
    ready = {name: one.about for name, one in ruleset_files.ready().items() if fold(name) not in taken}
    return {**own, STANDARD: "the rules as published", **ready}


def free_name(wanted: str, taken: Iterable[str]) -> str:
    folded = set(map(fold, taken))
    names = (f"{clip(wanted, 55)} {n}" if n > 1 else wanted for n in count(1))
    return next(name for name in names if fold(name) not in folded)


def establish(turn: Turn, name: str, patches: Layer, id_: int | None = None) -> int:
    Limit.RULESETS.check(len(turn.home.shelf(Ruleset)) + 1, "Make room with `/ruleset delete`.")
    turn.home.put(ruleset := Ruleset(id_ or turn.actor.interaction or 0, name))
    amendments.apply(turn.book(ruleset.id), patches)
    return ruleset.id


def _own(turn: Turn, name: str) -> Ruleset | None:
    return next((ruleset for ruleset in turn.home.all(Ruleset) if ruleset.name == name), None)


def _pick(turn: Turn, typed: str) -> str:
    return pick(typed, {name: name for name in offered(turn)}, "ruleset")


async def _layer_named(turn: Turn, name: str) -> Layer:
    if ruleset := _own(turn, name):
        await turn.open(ruleset.id)
        return layer_of(turn.book(ruleset.id))
    return {} if name == STANDARD else ruleset_files.ready()[name].layer


async def resolve(turn: Turn, typed: str, id_: int | None = None) -> int:
    """A ruleset by name. A ready one becomes the server's own copy, free to change."""
    name = _pick(turn, typed)
    if ruleset := _own(turn, name):
        await turn.open(ruleset.id)
        return ruleset.id
    return 0 if name == STANDARD else establish(turn, name, ruleset_files.ready()[name].layer, id_)


@move("rules", "admin", bookkeeping=True)
async def create(turn: Turn, name: str, base: str | None, *, use: bool) -> None:
    name, base = proper(name), _pick(turn, base or STANDARD)
    if fold(name) in map(fold, [STANDARD, *(ruleset.name for ruleset in turn.home.all(Ruleset))]):
        raise Refusal(f"There is already a ruleset called {name}. Choose another name, or `/ruleset use` it.")
    ruleset = establish(turn, name, await _layer_named(turn, base))
    with turn.table.reporting(Report(f"New ruleset: {name}")) as report:
        turn.table.tell(f"It starts as a copy of {base}.")
        report.hint = "Change it with `/ruleset set`." if use else "Play by it with `/ruleset use`."
        if use:
            turn.home.put(replace(turn.game, ruleset=ruleset))
            turn.table.tell(f"{turn.game.name} now plays by it.")
            await consequences.tell(turn)


@move("rules", "admin", bookkeeping=True)
async def use(turn: Turn, name: str) -> None:
    ruleset = await resolve(turn, name)
    if ruleset == turn.game.ruleset:
        raise Refusal(f"{turn.game.name} already plays by {name_of(turn, ruleset)}.")
    turn.home.put(replace(turn.game, ruleset=ruleset))
    with turn.table.reporting(Report(f"{turn.game.name} now plays by {name_of(turn, ruleset)}")):
        await consequences.tell(turn)


@move("rules", "admin", bookkeeping=True)
def delete(turn: Turn, name: str) -> None:
    """Its patches stay in their book, so that an undo has them to come back to."""
    ruleset = pick(name, {ruleset: ruleset.name for ruleset in turn.home.all(Ruleset)}, "ruleset of this server's")
    if using := [game.name for game in turn.games if game.ruleset == ruleset.id]:
        raise Refusal(f"{ruleset.name} is in use by {listing(using)}. Choose another there with `/ruleset use` first.")
    turn.home.drop(ruleset)
    turn.table.announce(f"{ruleset.name} is deleted").hint = f"To bring it back, `/undo` entry {turn.table.number}."


async def amend(turn: Turn, edits: Layer, title: str, remarks: Sequence[str] = ()) -> None:
    """Write to this game's ruleset. A game on the standard rules gets a house ruleset of its own first."""
    if not edits:
        raise Refusal(UNCHANGED)
    if not (ruleset := turn.game.ruleset):
        ruleset = establish(turn, free_name("House rules", offered(turn)), {})
        turn.home.put(replace(turn.game, ruleset=ruleset))
    amendments.apply(turn.book(ruleset), edits)
    with turn.table.reporting(Report(f"{name_of(turn, ruleset)}: {title}")):
        await consequences.tell(turn)
        turn.table.tell(*remarks)


@move("rules", "rules", bookkeeping=True)
async def set_setting(turn: Turn, key: str, value: str) -> None:
    draft = amendment(turn)
    draft.set(find_setting(key), value)
    await amend(turn, draft.finish().edits, "a setting changes")


@move("rules", "rules", bookkeeping=True)
async def reset(turn: Turn, key: str | None) -> None:
    """One setting, or with no key, all of them. Faiths and miracles stay."""
    draft = amendment(turn)
    for path in [find_setting(key)] if key else [path for path in draft.layer if path.count(".") == 1]:
        draft.layer.pop(path, None)
    await amend(turn, draft.finish().edits, "back to standard")


async def history(turn: Turn, *, since: int | None = None) -> list[Entry]:
    subject = mark(None, Ruleset.shelf, turn.game.ruleset)
    return await turn.store.ledger(turn.server.id).about(subject, since_edition=since)


@move("rules", "rules", bookkeeping=True)
async def revert(turn: Turn, to: int | None) -> None:
    current = version(turn)
    if not current:
        raise Refusal("This game's ruleset has never been changed, so there is nothing to go back to.")
    to = current - 1 if to is None else to
    if not 0 <= to < current:
        raise Refusal(f"This ruleset is at version {current}. Choose from 0 to {current - 1}: see `/ruleset history`.")
    later = await history(turn, since=to)

    def unwind() -> dict[str, object]:
        made = [change for entry in reversed(later) for change in entry.changed() if change.book == turn.game.ruleset]
        run_backwards(turn, made)
        return amendments.difference(layer(turn), layer_of(turn.book(turn.game.ruleset)))

    await amend(turn, await asyncio.to_thread(unwind), f"back to version {to}")
