"""Writing faiths, miracles and domains: one at a time, or from a file that is previewed and then confirmed."""

import asyncio
from collections.abc import Mapping
from typing import Any

import orjson

from bot.files import rulesets as ruleset_files
from bot.files import spreadsheets
from bot.play import consequences, drafts, rulesets
from bot.play.turn import Turn, move
from bot.rules import amendments, petitions
from bot.rules.amendments import Amendment
from bot.rules.names import tidy
from bot.rules.refusal import Refusal
from bot.rules.report import Report
from bot.rules.settings import SECTIONS

_MOST_REMARKS = 10


def _amendment(turn: Turn, *, house: bool) -> Amendment:
    return rulesets.amendment(turn) if house else Amendment.of_game(turn.table)


@move("rules", bookkeeping=True)
async def write(turn: Turn, part: str, key: str | None, fields: Mapping[str, Any] | None, *, house: bool) -> None:
    """Make, edit or remove one thing: in the `house` ruleset, in this game for a GM, or as a player's proposal."""
    table, model = turn.table, SECTIONS[part]
    catalog = (table.house if house else table.rules).catalog(model)
    name = catalog.name(key) if key and key in catalog else tidy(str((fields or {}).get("name", "")))
    change = {"part": part, "key": key, "fields": fields, "name": name}
    title = f"{name} is {'new' if not key else 'removed' if fields is None else 'changed'}"
    if house:
        turn.require("rules")
        turn.power = "rules"
        made = await asyncio.to_thread(amendments.draft, _amendment(turn, house=True), change)
        await rulesets.amend(turn, made.edits, title, made.remarks[:_MOST_REMARKS])
    elif turn.gm:
        turn.power = "gm"
        with table.reporting(Report(title)):
            await asyncio.to_thread(amendments.adopt, table, change)
    else:
        petitions.file(table, "proposal", None, details={k: value for k, value in change.items() if value is not None})
    if fields is None and table.reports:
        table.reports[0].hint = f"To bring it back as it was, `/undo` entry {table.number}."


def for_the_house(turn: Turn, house: bool | None) -> bool:
    """Whether lore goes to the house ruleset. An admin who is no GM here means that unless they say otherwise."""
    return not turn.gm and turn.actor.admin if house is None else house


def require_importer(turn: Turn, *, house: bool | None) -> bool:
    house = for_the_house(turn, house)
    turn.require("rules" if house else "gm")
    return house


async def preview_ruleset(turn: Turn, content: bytes) -> tuple[int, list[str]]:
    turn.require("rules")
    made = await asyncio.to_thread(ruleset_files.read, content, rulesets.layer(turn))
    return await _preview(turn, made, house=True)


async def preview_miracles(turn: Turn, content: bytes, tradition: str | None, *, house: bool) -> tuple[int, list[str]]:
    made = await asyncio.to_thread(spreadsheets.read, content, _amendment(turn, house=house), tradition)
    return await _preview(turn, made, house=house)


async def _preview(turn: Turn, made: Amendment, *, house: bool) -> tuple[int, list[str]]:
    """The draft's id and what confirming it would do, found by doing it on a turn that is thrown away."""
    if not (edits := made.edits):
        raise Refusal("That file says what the rules already say, so there is nothing to change.")
    trial, remarks = turn.afresh(), made.remarks[:_MOST_REMARKS]
    await _apply(trial, edits, remarks, house=house)
    draft = {"house": house, "ruleset": turn.game.ruleset, "edits": edits, "remarks": remarks}
    draft["basis"] = await asyncio.to_thread(_basis, turn)
    return drafts.keep(turn, orjson.dumps(draft)), trial.table.reports[0].lines


def _basis(turn: Turn) -> str:
    """Changes if the rules that a draft was checked against do."""
    return drafts.digest(orjson.dumps([rulesets.layer(turn), turn.table.layer], option=orjson.OPT_SORT_KEYS))


async def _apply(turn: Turn, edits: Mapping[str, Any], remarks: list[str], *, house: bool) -> None:
    if house:
        await rulesets.amend(turn, edits, "imported", remarks)
        return
    amendments.apply(turn.table, edits)
    with turn.table.reporting(Report("Miracles imported")):
        await consequences.tell(turn)
        turn.table.tell(*remarks)


@move("rules", bookkeeping=True)
async def confirm(turn: Turn, draft_id: int) -> None:
    draft = orjson.loads(await drafts.take(turn, draft_id))
    turn.power = "rules" if draft["house"] else "gm"
    turn.require(turn.power)
    if (draft["ruleset"], draft["basis"]) != (turn.game.ruleset, await asyncio.to_thread(_basis, turn)):
        raise Refusal("The rules have changed since that preview. Import the file again to see what it would do now.")
    await _apply(turn, draft["edits"], draft["remarks"], house=draft["house"])
