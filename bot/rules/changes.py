"""How a character differs before and after: for previews, undo and changes of rules."""

from collections.abc import Iterator, Mapping

from bot.rules import conduct, effects
from bot.rules.follower import AnyFollower
from bot.rules.names import listing
from bot.rules.table import Table
from bot.rules.traditions import follow

Summary = Mapping[str, str | Mapping[str, str]]


def summary(follower: AnyFollower) -> Summary:
    """Only what the whole table may see. Lists are names by key, so that a renaming is not a loss."""
    character, miracles = follower.character, follower.miracles
    pools = {pool.name: f"{pool.left}/{pool.most}" for pool in follower.pools()}
    stats = {figure.label: figure.show() for figure in follower.all_figures() if not figure.pool or figure.standing}
    working = character.working if character.working and not character.working.call.secret else None
    return {
        "Name": character.name,
        "Faith": {key: follower.faiths.name(key) for key in follower.worships()},
        **stats,
        **pools,
        "Standing": conduct.standing(follower).capitalize(),
        "Miracles": {} if follower.dormant else {key: miracles.name(key) for key in follower.repertoire()},
        "Effects": {str(effect.number): effects.title(effect) for effect in character.effects if not effect.secret},
        "Working": working.doing if working else "",
    }


def between(before: Summary, after: Summary) -> list[str]:
    return [
        line for label in {**before, **after} for line in _differ(label, before.get(label, ""), after.get(label, ""))
    ]


def _differ(label: str, old: str | Mapping[str, str], new: str | Mapping[str, str]) -> Iterator[str]:
    if old == new:
        return
    if isinstance(old, str) or isinstance(new, str):
        yield (
            f"{label} {old} → {new}."
            if old and new
            else f"{label} is now {new}."
            if new
            else f"{label} ({old}) is gone."
        )
        return
    if gained := [name for key, name in new.items() if key not in old]:
        yield f"{label} gained: {listing(gained, most=5)}."
    if lost := [name for key, name in old.items() if key not in new]:
        yield f"{label} lost: {listing(lost, most=5)}."
    if renamed := [f"{old[key]} → {name}" for key, name in new.items() if old.get(key, name) != name]:
        yield f"{label} renamed: {listing(renamed, most=5)}."


def in_party(before: Table, after: Table, only: set[int] | None = None) -> list[str]:
    """A line for each character who would not look the same at the two tables."""
    old = {one.number: one for one in before.party if only is None or one.number in only}
    new = {one.number: one for one in after.party if only is None or one.number in only}
    lines = [f"{character.name} leaves the game." for number, character in old.items() if number not in new]
    for number, character in new.items():
        if number not in old:
            lines.append(f"{character.name} is in the game again.")
            continue
        was, now = follow(before, old[number]), follow(after, character)
        if now.dormant and not was.dormant:
            lines.append(now.dormant)
        elif differences := between(summary(was), summary(now)):
            lines.append(f"{character.name}: {' '.join(differences)}")
    return lines
