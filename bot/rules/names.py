"""Forgiving what people type, without ever acting on a guess."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from string import digits
from typing import TypeVar

from rapidfuzz import process, utils

from bot.rules.limits import Limit
from bot.rules.refusal import Refusal

K = TypeVar("K")

# Parts a suggestion's name from its notes. Phones sometimes submit the whole label.
DOT = " · "

_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
_SILENT = re.compile("['`\u02bc\u2018\u2019\u0300-\u036f\ufe0f]")
_GAPS = re.compile("[\\s!-/:-@\\[-`{-~\u00b7\u2000-\u206f]+")


def tidy(text: str, limit: Limit | None = None) -> str:
    """One line with no hidden characters, so that it can never pass for a line of the bot's own."""
    text = _UNSEEN.sub("", " ".join(text.split()))
    if limit:
        limit.check(len(text))
    return text


def proper(name: str) -> str:
    name = tidy(name, Limit.NAME)
    if not fold(name):
        raise Refusal("A name needs at least one letter, digit or emoji.")
    return name


def slug(name: str) -> str:
    """The stable key that a name is first filed under."""
    plain = _SILENT.sub("", unicodedata.normalize("NFKD", name).casefold())
    return unicodedata.normalize("NFC", _GAPS.sub("-", plain).strip("-"))


@lru_cache(maxsize=8192)
def fold(name: str) -> str:
    """What is left of a name once case, spaces, accents, punctuation and American spelling are forgiven."""
    return slug(name).replace("-", "").replace("favor", "favour")


def spoken(key: str) -> str:
    return key.replace("-", " ").replace("_", " ").capitalize()


def present(*parts: str | int | None) -> list[str]:
    """The parts that have something to say, for lists written as `present(away and "away", note)`."""
    return [part for part in parts if isinstance(part, str) and part]


def listing(names: Iterable[str], last: str = "and", most: int = 12) -> str:
    names = list(names)
    if len(names) > most:
        return f"{', '.join(names[:most])} {last} {len(names) - most:,} more"
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)


def plural(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def clip(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    head = text[: most - 1]
    # A number is never cut in two, or 156 would be shown as 15.
    whole = head.rstrip(digits) if text[most - 1] in digits else head
    return (whole or head).rstrip() + "…"


def quoted(typed: str, most: int = 60) -> str:
    """What somebody typed, fit to be shown back to them."""
    return f"“{clip(tidy(typed), most)}”"


def beginning(typed: str, names: Mapping[K, str]) -> list[K]:
    """The keys whose name is what was typed, or else starts with it, or else does after a leading "The"."""
    if not (wanted := fold(typed)):
        return []
    starting = [key for key, name in names.items() if fold(name).startswith(wanted)]
    if starting:
        return [key for key in starting if fold(names[key]) == wanted] or starting
    return [key for key, name in names.items() if name[:4].lower() == "the " and fold(name[4:]).startswith(wanted)]


def pick(typed: str, names: Mapping[K, str], what: str) -> K:
    """The one key whose name was typed, whole or by an unambiguous start."""
    for wanted in dict.fromkeys([typed, typed.partition(DOT)[0]]):
        found = beginning(wanted, names)
        if len(found) == 1:
            return found[0]
        if found:
            choices = listing((names[key] for key in found), "or", 6)
            raise Refusal(f"{quoted(typed)} could be {choices}. Pick one from the suggestions.")
    raise unknown(typed, names.values(), what)


def one_of(typed: str, words: Iterable[str], what: str) -> str:
    return pick(typed, {word: word for word in words}, what)


def nearest(typed: str, names: Iterable[str], most: int = 3) -> list[str]:
    matches = process.extract(typed[:100], list(names), processor=utils.default_process, limit=most, score_cutoff=65)
    return [name for name, score, _ in matches if score >= matches[0][1] - 15]


def unknown(typed: str, names: Iterable[str], what: str) -> Refusal:
    names = list(dict.fromkeys(names))
    if near := nearest(typed, names):
        advice = f"Did you mean {listing(near, 'or')}?"
    else:
        advice = f"Choose from {listing(names, 'or')}." if names else "There are none yet."
    return Refusal(f"There is no {what} called {quoted(typed)}. {advice}")
