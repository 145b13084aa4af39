"""How a character differs before and after: for previews, undo and changes of rules."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import filterfalse

from bot.rules import conduct, effects
from bot.rules.commune import borrows
from bot.rules.follower import AnyFollower
from bot.rules.names import listing, present
from bot.rules.rulebook import Rulebook
from bot.rules.schema import TableSettings
from bot.rules.settings import settings, split
from bot.rules.table import Table
from bot.rules.traditions import TRADITIONS, follow

Summary = Mapping[str, str | Mapping[str, str]]


def _repertoire(follower: AnyFollower) -> Collection[str]:
    return () if follower.dormant else follower.repertoire()


def summary(follower: AnyFollower, among: Collection[str] | None = None) -> Summary:
    """Only what the whole table may see. Lists are names by key, so that a renaming is not a loss.

    A repertoire can run to thousands, so a caller that knows which miracles matter names them in `among`.
    """
    character, miracles, repertoire = follower.character, follower.miracles, _repertoire(follower)
    named = repertoire if among is None else [key for key in among if key in repertoire]
    pools = {pool.name: f"{pool.left}/{pool.most}" for pool in follower.pools()}
    stats = {figure.label: figure.show() for figure in follower.all_figures() if not figure.pool or figure.standing}
    working = character.working if character.working and not character.working.call.secret else None
    return {
        "Name": character.name,
        "Faith": {key: follower.faiths.name(key) for key in follower.worships()},
        **stats,
        **pools,
        "Standing": conduct.standing(follower).capitalize(),
        "Miracles": {key: miracles.name(key) for key in named},
        "Effects": {str(effect.number): effects.title(effect) for effect in character.effects if not effect.secret},
        "Under way": working.doing if working else "",
    }


def between(before: Summary, after: Summary) -> list[str]:
    return [
        line for label in {**before, **after} for line in _differ(label, before.get(label, ""), after.get(label, ""))
    ]


def _differ(label: str, old: str | Mapping[str, str], new: str | Mapping[str, str]) -> Iterator[str]:
    if old == new:
        return
    if isinstance(old, str) or isinstance(new, str):
        if old and new:
            yield f"{label} {old} → {new}."
        else:
            yield f"{label} is now {new}." if new else f"{label} ({old}) is gone."
        return
    if gained := [name for key, name in new.items() if key not in old]:
        yield f"{label} gained: {listing(gained, most=5)}."
    if lost := [name for key, name in old.items() if key not in new]:
        yield f"{label} lost: {listing(lost, most=5)}."
    if renamed := [f"{old[key]} → {name}" for key, name in new.items() if old.get(key, name) != name]:
        yield f"{label} renamed: {listing(renamed, most=5)}."


def in_party(before: Table, after: Table, only: Collection[int] | None = None) -> list[str]:
    """A line for each character who would not look the same at the two tables."""
    old = {one.number: one for one in before.party if only is None or one.number in only}
    new = {one.number: one for one in after.party if only is None or one.number in only}
    lines = [f"{character.name} leaves the game." for number, character in old.items() if number not in new]
    for number, character in new.items():
        if number in old:
            lines += _line(follow(before, old[number]), follow(after, character))
        else:
            lines.append(f"{character.name} is in the game again.")
    return lines


def _line(was: AnyFollower, now: AnyFollower, among: Collection[str] | None = None) -> list[str]:
    if now.dormant and not was.dormant:
        working = was.character.working
        lapsed = f"{now.name} stops {working.doing}, at no cost." if working and not working.call.secret else ""
        return present(now.dormant, lapsed)
    differences = between(summary(was, among), summary(now, among))
    return [f"{now.name}: {' '.join(differences)}"] if differences else []


def of_substance(before: Rulebook, after: Rulebook, paths: Iterable[str]) -> list[str]:
    """Without those where only the description changes, which touches nobody."""

    def bare(rules: Rulebook, path: str) -> object:
        model, key = split(path)
        fields = rules.catalog(model).fields.get(key)
        return fields and {**fields, "text": ""}

    return [path for path in paths if path in settings() or bare(before, path) != bare(after, path)]


def under_new_rules(before: Table, after: Table, paths: Collection[str]) -> list[str]:
    """The same, when the rules at `paths` are all that differs. Those whom they can't reach are passed over."""
    edited: dict[str, dict[str, None]] = defaultdict(dict)
    for path in of_substance(before.rules, after.rules, paths):
        part, _, key = path.rpartition(".")
        edited[part][key] = None
    parts, chapters = set(edited), {part.partition(".")[0] for part in edited}
    lines = []
    for character in after.party:
        chapter = character.tradition
        lent = conduct.Ladder.chapter in parts and borrows(after.rules, TRADITIONS[chapter].House)
        resettled = lent or chapter in parts or TableSettings.chapter in parts
        if not resettled and chapter not in chapters:
            continue
        was, now = follow(before, character), follow(after, character)
        old, new = _repertoire(was), _repertoire(now)
        shifted = [] if old == new else [*filterfalse(new.__contains__, old), *filterfalse(old.__contains__, new)]
        kept = (key for key in edited[f"{chapter}.miracles"] if key in old and key in new)
        moved = [*shifted, *(key for key in kept if was.miracles.name(key) != now.miracles.name(key))]
        faiths = edited[f"{chapter}.faiths"]
        worshipped = faiths and any(key in faiths for key in (*was.worships(), *now.worships()))
        if resettled or moved or worshipped or character.working:
            lines += _line(was, now, moved)
    return lines
