"""The game file: JSON with a game's rules, records, portraits and ledger, gzipped when it is large."""

import gzip
import io
import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any

import orjson
from pydantic import BaseModel, Field, ValidationError

from bot.files.portraits import portrait
from bot.rules import amendments, fields
from bot.rules.limits import Limit
from bot.rules.records import Count, Snowflake
from bot.rules.refusal import Refusal
from bot.rules.rulebook import REMOVED, Layer
from bot.rules.settings import settings, split

FORMAT = 1
_PACKED_OVER = 5_000_000
_SAFE_INTEGER = 2**53
_KEPT = ("number", "at", "shift", "actor", "channel", "post", "kind", "subject", "undone")
_SECRET = {"title": "Something secret"}
_Plain = Annotated[str, Field(pattern=r"^[\w/\n]*$")]


class _Settings(BaseModel, defer_build=True):
    name: str
    gms: Annotated[tuple[Snowflake, ...], Field(max_length=Limit.GMS.most)] = ()
    gm_roles: Annotated[tuple[Snowflake, ...], Field(max_length=Limit.GMS.most)] = ()
    remind_hours: Annotated[int, Field(ge=0, le=720)] = 0


class _Entry(BaseModel, defer_build=True):
    number: Count
    at: Annotated[float, Field(ge=0, lt=1e11)]
    shift: Count
    actor: Snowflake | None
    channel: Snowflake
    post: Annotated[str, Field(pattern=r"^(\d{1,20}/\d{1,20})?$")]
    kind: Annotated[str, Field(pattern=r"^[a-z]{1,20}$")]
    subject: Annotated[str, Field(pattern=r"^(character/\d{1,10}|party)?$")]
    undone: bool
    writes: _Plain = ""


@dataclass(frozen=True)
class GameFile:
    server: int
    game: _Settings
    ruleset: str
    house: Layer
    rules: Layer
    records: Mapping[str, list[Any]]
    portraits: Mapping[str, bytes]
    entries: list[bytes]  # each as JSON, since a hundred thousand of them as objects would stall the collector


def safe(value: Any) -> Any:
    """Discord's ids as strings, since many readers of JSON round large numbers."""
    if isinstance(value, dict):
        return {key: safe(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [safe(item) for item in value]
    return str(value) if isinstance(value, int) and value >= _SAFE_INTEGER else value


def _is_secret(value: Any) -> bool:
    return isinstance(value, dict) and bool(value.get("secret") or _is_secret(value.get("call")))


def _without_secrets(value: Any) -> Any:
    if isinstance(value, dict):
        # An unanswered miracle's name would give away a secret cast.
        return {
            key: _without_secrets(item) for key, item in value.items() if not _is_secret(item) and key != "silences"
        }
    return [_without_secrets(item) for item in value if not _is_secret(item)] if isinstance(value, list) else value


def describe(entry: Mapping[str, Any], reports: str, *, secrets: bool = True) -> dict[str, Any]:
    told = [{key: item for key, item in report.items() if key != "offers"} for report in orjson.loads(reports)]
    described = {key: entry[key] for key in _KEPT} | {
        "reports": told if secrets else _without_secrets(told) or [_SECRET]
    }
    if entry["subject"].startswith("ruleset"):
        described["subject"] = ""
    described["writes"] = "\n".join(
        name for name in entry["writes"].splitlines() if name.startswith(("character", "request"))
    )
    return dict(safe(described))


class GameWriter:
    """Takes the ledger a page at a time."""

    def __init__(self, *, secrets: bool) -> None:
        self._secrets, self._file, self._comma = secrets, io.BytesIO(), b""

    def begin(self, head: Mapping[str, Any], records: Mapping[str, Any], portraits: Mapping[str, bytes]) -> None:
        document = {
            "format": FORMAT,
            **head,
            "records": records if self._secrets else _without_secrets(records),
            "portraits": {key: b64encode(picture).decode() for key, picture in portraits.items()},
        }
        self._file.write(
            orjson.dumps(safe(document), option=orjson.OPT_INDENT_2).removesuffix(b"\n}") + b',\n  "entries": ['
        )

    def add(self, entries: list[dict[str, Any]]) -> None:
        for entry in entries:
            line = orjson.dumps(describe(entry, entry["reports"], secrets=self._secrets))
            self._file.write(self._comma + b"\n    " + line)
            self._comma = b","

    def finish(self) -> tuple[str, bytes]:
        """The file's suffix and its content."""
        self._file.write(b"\n  ]\n}\n")
        return packed(".json", self._file.getvalue())


def packed(suffix: str, content: bytes) -> tuple[str, bytes]:
    if len(content) > _PACKED_OVER:
        suffix, content = f"{suffix}.gz", gzip.compress(content, compresslevel=6, mtime=0)
    Limit.GAME_FILE.check(len(content))
    return suffix, content


@contextmanager
def reading() -> Iterator[None]:
    """Whatever is wrong inside a game file, its owner hears where, and nothing is changed."""
    advice = "Use a file just as `/game export` made it."
    try:
        yield
    except json.JSONDecodeError as error:
        raise Refusal(f"That file is not JSON: see line {error.lineno}, column {error.colno}. {advice}") from None
    except ValidationError as error:
        first = error.errors()[0]
        raise Refusal(
            f"That game file is damaged at {'.'.join(map(str, first['loc']))}: {first['msg']}. {advice}"
        ) from None
    except UnicodeDecodeError:
        raise Refusal(f"That file is not UTF-8 text. {advice}") from None
    except KeyError as error:
        raise Refusal(f"That is not a whole game file: it lacks {str(error)[:60]}. {advice}") from None
    except (
        ValueError,
        TypeError,
        AttributeError,
        IndexError,
        RecursionError,
        EOFError,
        gzip.BadGzipFile,
        zlib.error,
    ) as error:
        raise Refusal(f"That game file is damaged: {str(error)[:80]}. {advice}") from None


def read(filename: str, content: bytes) -> GameFile:
    Limit.GAME_FILE.check(len(content))
    if filename.lower().endswith(".gz"):
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(Limit.GAME_UNPACKED.most + 1)
        Limit.GAME_UNPACKED.check(len(content))

    # A hook in Python also lets the event loop's thread run during a long parse.
    def packing_entries(found: dict[str, Any]) -> Any:
        return orjson.dumps(found) if "reports" in found and "number" in found else found

    document = json.loads(content.decode("utf-8-sig"), object_hook=packing_entries)
    if document["format"] != FORMAT:
        raise Refusal(f"That file's format is not {FORMAT}, so it may come from a newer Orison.")
    return GameFile(
        int(document["server"]),
        _Settings.model_validate(document["game"]),
        document["ruleset"]["name"],
        _read_layer(document["ruleset"]["rules"]),
        _read_layer(document["rules"]),
        document["records"],
        {key: portrait(b64decode(picture)) for key, picture in document["portraits"].items()},
        document["entries"],
    )


def _read_layer(layer: Layer) -> Layer:
    """Each value must be sound, but may refer to what has gone, as it may in the game that it came from."""
    amendments.check_size(layer)
    read: dict[str, Any] = {}
    for path, value in layer.items():
        if setting := settings().get(path):
            read[path] = fields.read(setting.model, setting.name, value)
        else:
            model, key = split(path)
            Limit.NAME.check(len(key))
            read[path] = value if value == REMOVED else {name: fields.read(model, name, v) for name, v in value.items()}
    return read


def read_entry(told: Mapping[str, Any], *, at_home: bool, channel: int) -> dict[str, Any]:
    entry = _Entry.model_validate(told).model_dump() | {"reports": orjson.dumps(told["reports"]).decode()}
    return entry if at_home else entry | {"post": "", "channel": channel}


def moved(value: Any, channel: int) -> Any:
    """The same records with every scene in one channel."""
    if isinstance(value, dict):
        return {key: channel if key in ("channel", "combat") else moved(item, channel) for key, item in value.items()}
    return [moved(item, channel) for item in value] if isinstance(value, list) else value
