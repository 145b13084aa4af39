"""Reading a setting or a field as people type it, whether in a command, a form, a TOML file or a spreadsheet."""

import re
import unicodedata
from collections.abc import Collection
from fractions import Fraction
from functools import cache
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from bot.rules.names import clip, fold, listing, unknown
from bot.rules.refusal import Refusal
from bot.rules.schema import Refers, Sentence

_YES, _NO = ("true", "yes", "y", "on", "1", "x", "✓"), ("false", "no", "n", "off", "0")
_THOUSANDS = re.compile(r"(?<=\d)[, ](?=\d{3}\b)")


def own_key(typed: str, keys: Collection[str], what: str) -> str:
    """A key in a file is forgiven its case and spelling, but never shortened and never ignored."""
    if typed in keys:
        return typed
    if key := next((key for key in keys if fold(key) == fold(typed)), None):
        return key
    raise unknown(typed, keys, what)


def is_list(field: FieldInfo) -> bool:
    return get_origin(field.annotation) is tuple


def is_sentences(field: FieldInfo) -> bool:
    return Sentence in field.metadata


def refers_to(field: FieldInfo) -> str | None:
    return next((mark.section for mark in field.metadata if isinstance(mark, Refers)), None)


def choices(field: FieldInfo) -> tuple[Any, ...]:
    kind = get_args(field.annotation)[0] if is_list(field) else field.annotation
    return get_args(kind) if get_origin(kind) is Literal else (True, False) if kind is bool else ()


def bounds(field: FieldInfo) -> list[int]:
    return [getattr(mark, end) for end in ("ge", "le") for mark in field.metadata if hasattr(mark, end)]


def describe(field: FieldInfo) -> str:
    """What a field takes, in words."""
    if options := choices(field):
        return ("any of " if is_list(field) else "") + listing(map(show, options), "or", most=30)
    if ends := bounds(field):
        return (
            f"{'a whole number' if field.annotation is int else 'a number in quarters'} from {ends[0]} to {ends[1]:,}"
        )
    if is_list(field):
        most = next((mark.max_length for mark in field.metadata if hasattr(mark, "max_length")), None)
        return f"a list of up to {most:,}" if most else "a list"
    return "a number or fraction" if any(hasattr(mark, "pattern") for mark in field.metadata) else "text"


def show(value: Any, *, sentences: bool = False) -> str:
    if isinstance(value, list | tuple):
        return (" | " if sentences else ", ").join(map(show, value)) or "none"
    return str(value).lower() if isinstance(value, bool) else f"{value:g}" if isinstance(value, float) else str(value)


@cache
def _adapter(model: type[BaseModel], name: str) -> TypeAdapter[Any]:
    field = model.model_fields[name]
    kind: Any = Annotated[(field.annotation, *field.metadata)] if field.metadata else field.annotation
    return TypeAdapter(kind)


def read(model: type[BaseModel], name: str, value: Any) -> Any:
    """The value as it is stored, or a refusal that says what the field takes."""
    field, adapter = model.model_fields[name], _adapter(model, name)
    try:
        if is_list(field):
            items = _split(value, sentences=is_sentences(field)) if isinstance(value, str) else value
            plain = list(dict.fromkeys(_plain(field, item) for item in items))
        else:
            plain = _plain(field, value)
        return adapter.dump_python(adapter.validate_python(plain), mode="json")
    except (ValidationError, ValueError, TypeError, ArithmeticError):
        raise Refusal(f"{name} can't be “{clip(show(value), 40)}”. It takes {describe(field)}.") from None


def _split(text: str, *, sentences: bool) -> list[str]:
    items = [item.strip() for item in re.split(r"[|\n]" if sentences else r"[|\n,;]", text)]
    return [] if fold(text) in ("none", "") else [item for item in items if item]


def _plain(field: FieldInfo, value: Any) -> Any:
    if isinstance(value, dict | list):
        raise TypeError
    text = show(value).strip()
    if field.annotation is bool:
        return True if text.lower() in _YES else False if text.lower() in _NO else None
    if options := choices(field):
        return next((option for option in options if fold(str(option)) == fold(text)), None)
    if field.annotation is int:
        return _THOUSANDS.sub("", text.replace("−", "-").removesuffix("%"))[:30]
    if field.annotation is float:
        # Limitations are written "-1/2" or "½" in the game, and "0,5" in many spreadsheets.
        digits = unicodedata.normalize("NFKC", text).replace("\u2044", "/").replace(",", ".").lstrip("-−")
        return float(Fraction(digits)) if re.fullmatch(r"[\d./]{1,8}", digits) else None
    return text
