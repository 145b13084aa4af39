"""What a user typed or chose, as the `data` of an interaction."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tests.loopback.channels import Channel
from tests.loopback.payloads import Component, Json

if TYPE_CHECKING:
    from tests.loopback.messages import Message
    from tests.loopback.service import Discord

Resolved = defaultdict[str, dict[str, Json]]

_SLASH, _MESSAGE_MENU = 1, 3
_PLAIN_OPTIONS = {3: str, 4: int, 5: bool, 10: float}


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


def command_data(discord: Discord, path: str, options: Mapping[str, Any], focused: str | None = None) -> Json:
    top, *inner = levels = _levels(discord.commands, path.split(), _SLASH)
    declared = {option["name"]: option for option in levels[-1].get("options") or []}
    missing = [name for name, option in declared.items() if option.get("required") and name not in options]
    if options.keys() - declared.keys() or (missing and not focused):
        raise LookupError(f"/{path} takes {list(declared)}, not {list(options)}")
    given, resolved = [], Resolved(dict)
    for name, value in options.items():
        option = {"name": name, "type": declared[name]["type"]}
        if name == focused:
            given.append(option | {"value": str(value), "focused": True})
        elif convert := _PLAIN_OPTIONS.get(option["type"]):
            given.append(option | {"value": convert(value)})
        else:
            given.append(option | {"value": _refer(discord, value, resolved)})
    for level in reversed(inner):
        given = [{"name": level["name"], "type": level["type"], "options": given}]
    return {"id": top["id"], "name": top["name"], "type": _SLASH, "options": given, "resolved": resolved}


def menu_data(discord: Discord, name: str, message: Message) -> Json:
    [command] = _levels(discord.commands, [name], _MESSAGE_MENU)
    target = str(message.id)
    resolved = {"messages": {target: message.payload}}
    return {"id": command["id"], "name": name, "type": _MESSAGE_MENU, "target_id": target, "resolved": resolved}


def modal_data(discord: Discord, modal: Json, answers: Mapping[str, Any]) -> Json:
    unused, resolved = dict(answers), Resolved(dict)

    def fill(part: Json, label: str | None = None) -> Json:
        match part["type"]:
            case Component.ROW:
                return {"type": Component.ROW, "components": [fill(child) for child in part["components"]]}
            case Component.LABEL:
                return {"type": Component.LABEL, "component": fill(part["component"], part["label"])}
            case Component.TEXT_DISPLAY:
                return {"type": Component.TEXT_DISPLAY}
        head = {"type": part["type"], "custom_id": part["custom_id"]}
        key = part["custom_id"] if part["custom_id"] in unused else label or part.get("label")
        if part["type"] == Component.TEXT_INPUT:
            return head | {"value": str(unused.pop(key, part.get("value") or ""))}
        chosen = unused.pop(key, [option["value"] for option in part.get("options", []) if option.get("default")])
        values = chosen if isinstance(chosen, list) else [chosen]
        return head | {"values": [v if isinstance(v, str) else _refer(discord, v, resolved) for v in values]}

    components = [fill(part) for part in modal["components"]]
    if unused:
        raise LookupError(f"the modal {modal['title']!r} has no field {list(unused)}")
    return {"custom_id": modal["custom_id"], "components": components, "resolved": resolved}


def _levels(commands: list[Json], words: list[str], kind: int) -> list[Json]:
    """A command's definition, then its group's and subcommand's."""
    levels, declared = [], [command for command in commands if command["type"] == kind]
    for word in words:
        level = next((entry for entry in declared if entry["name"] == word), None)
        if not level:
            raise LookupError(f"there is no command {' '.join(words)!r}")
        levels.append(level)
        declared = level.get("options") or []
    return levels


def _refer(discord: Discord, value: Any, resolved: Resolved) -> str:
    """Give the id of a member, role, channel or upload, and put the thing itself in `resolved`."""
    if isinstance(value, Upload):
        attachment = discord.host_file(value.name, value.content)
        resolved["attachments"][attachment["id"]] = attachment
        return attachment["id"]
    if isinstance(value, Channel):
        resolved["channels"][str(value.id)] = value.payload() | {"permissions": str(int(value.app_permissions))}
    else:
        value.resolve(resolved)
    return str(value.id)
