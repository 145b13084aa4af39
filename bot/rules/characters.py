"""A character's life outside the acts of faith: creation, stats, learning, conversion and retirement."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bot.rules import changes, conduct, petitions
from bot.rules.casting import require_devout
from bot.rules.follower import AnyFollower, Figure, Tradition
from bot.rules.limits import Limit
from bot.rules.names import beginning, fold, listing, one_of, pick, proper, quoted, tidy
from bot.rules.records import Character
from bot.rules.refusal import UNCHANGED, Refusal
from bot.rules.rulebook import Rulebook
from bot.rules.table import Table
from bot.rules.traditions import TRADITIONS, follow


def played(rules: Rulebook) -> list[Tradition]:
    return [tradition for tradition in TRADITIONS.values() if rules.settings(tradition.House).enabled]


def faiths(rules: Rulebook) -> Mapping[str, str]:
    """The name of every faith that can be followed, by its path."""

    def gather() -> dict[str, str]:
        catalogs = [rules.catalog(tradition.Faith) for tradition in played(rules)]
        return {catalog.path(key): catalog.name(key) for catalog in catalogs for key in catalog}

    return rules.remember(faiths, gather)


def find_faith(rules: Rulebook, typed: str) -> tuple[Tradition, str]:
    if tradition := TRADITIONS.get(fold(typed)):
        names = (
            rules.catalog(tradition.Faith).names(rules.catalog(tradition.Faith)) if tradition in played(rules) else []
        )
        advice = f"Choose one of its faiths: {listing(names, 'or')}." if names else "It has no faiths in this game."
        raise Refusal(f"{tradition.title} is a tradition. {advice}")
    for off in (one for one in TRADITIONS.values() if one not in played(rules)):
        if rules.catalog(off.Faith).named(typed) and not beginning(typed, faiths(rules)):
            raise Refusal(f"That is a faith of {off.title}, which is switched off in this game. Choose another.")
    path = typed if typed in faiths(rules) else pick(typed, faiths(rules), "faith")
    chapter, _, key = path.split(".")
    return TRADITIONS[chapter], key


def _free_name(table: Table, name: str, but: int = 0) -> str:
    name = proper(name)
    if any(fold(other.name) == fold(name) and other.number != but for other in table.party):
        raise Refusal(f"This game already has a character called {name}. Choose another name.")
    return name


def admit(table: Table, character: Character[Any]) -> AnyFollower:
    Limit.CHARACTERS.check(len(table.shelf(Character)) + 1)
    Limit.OWN_CHARACTERS.check(sum(other.owner == character.owner for other in table.party) + 1)
    character = replace(character, number=table.number, name=_free_name(table, character.name))
    table.put(character)
    follower = follow(table, character)
    if follower.communes:
        follower.character = replace(follower.character, conduct=conduct.of(follower))
    return follower


def create(table: Table, name: str, faith: str) -> AnyFollower:
    tradition, key = find_faith(table.rules, faith)
    follower = admit(table, Character(0, table.user, name, tradition.key, key, tradition.novice(table.rules, key)))
    follower.renew()
    return follower


def read_value(figure: Figure, typed: str) -> int:
    typed = tidy(typed).replace("−", "-").removesuffix("%").replace(" ", "")
    if figure.names and not typed.isdecimal():
        typed = {"true": "yes", "false": "no"}.get(typed.lower(), typed)
        return figure.names.index(one_of(typed, figure.names, figure.key.partition(".")[0]))
    try:
        value = int(typed[:20])
    except ValueError:
        value = None
    if value is not None and typed[0] == "+" and figure.low >= 0:
        raise Refusal(f"Give the new value itself, with no plus sign. {figure.label} is now {figure.show()}.")
    if value is not None and value > figure.high and figure.held_by:
        raise Refusal(f"{figure.held_by}, which holds {figure.label} at {figure.high}. Lift that first.")
    if value is None or not figure.low <= value <= figure.high:
        bounds = listing(figure.names, "or") if figure.names else f"a whole number from {figure.low} to {figure.high}"
        raise Refusal(f"{figure.label} can't be {quoted(typed, 20)}. It is {bounds}.")
    return value


def set_figure(follower: AnyFollower, figure: Figure, value: int) -> None:
    before = changes.summary(follower)
    if figure.key == "difficulty":
        conduct.settle(follower, value)
    else:
        follower.state = follower.with_figure(figure.key, value)
        follower.state = follower.reconciled()
    follower.table.tell(*changes.between(before, changes.summary(follower)) or [f"{figure.label} stays as it is."])


def adjust(follower: AnyFollower, field: str, typed: str, cult: str | None = None) -> None:
    figure = follower.figure(field, cult)
    with follower.reporting(f"The GM adjusts {follower.name}", story=False):
        if figure.pool:
            follower.character = replace(follower.character, acted=True)
        set_figure(follower, figure, read_value(figure, typed))


def set_stats(follower: AnyFollower, typed: Mapping[str, str], cult: str | None = None) -> None:
    """Free until the character first acts. After that a rise waits for the GM, and never refills a pool."""
    table, now, later = follower.table, {}, {}
    guarded = follower.character.acted and follower.rules.table.stats_need_approval
    for stat, text in typed.items():
        figure = follower.figure(stat, cult)
        if figure.pool:
            raise Refusal(f"Only the rules and the GM move {figure.label}. The GM can use `/gm adjust`.")
        value = read_value(figure, text)
        if value > figure.value and not table.gm and (guarded or figure.needs_gm):
            later[figure.key] = value
        elif value != figure.value:
            now[figure.key] = value
    if not now and not later:
        raise Refusal(UNCHANGED)
    if now:
        with follower.reporting(f"{follower.name}'s stats", story=False):
            apply_stats(follower, now)
    if later:
        petitions.file(table, "stat", follower, details={"stats": later})


def raise_stats(follower: AnyFollower, wanted: Mapping[str, int]) -> None:
    """A request for a rise must never lower what the GM has since raised further."""
    now = {figure.key: figure.value for figure in follower.figures()}
    if not (rises := {key: value for key, value in wanted.items() if key not in now or value > now[key]}):
        raise Refusal(f"{follower.name} already has that or more, so the request can only be denied.")
    apply_stats(follower, rises)


def apply_stats(follower: AnyFollower, stats: Mapping[str, int]) -> None:
    if reason := follower.dormant:
        raise Refusal(reason)
    before, order = changes.summary(follower), [figure.key for figure in follower.figures()]
    # In the sheet's order, since a later stat may depend on an earlier one, as rank does on Devotion.
    for key in sorted(stats, key=lambda key: order.index(key) if key in order else len(order)):
        figure, value = follower.figure(key), stats[key]
        if figure.key != key or figure.pool or not figure.low <= value <= figure.high:
            raise Refusal(f"{follower.name} has changed faith since, so the request can only be denied.")
        follower.state = follower.with_figure(key, value)
        follower.state = follower.reconciled()
    if not follower.character.acted:
        follower.renew()
    follower.table.tell(*changes.between(before, changes.summary(follower)))


def learn(follower: AnyFollower, miracle: str, cult: str | None) -> None:
    require_devout(follower)
    if cult and "cult" not in follower.cast_options:
        raise Refusal(f"{follower.title} has no cults. Leave the cult option out.")
    if follower.table.gm or not follower.learnable():
        with follower.reporting(f"{follower.name} learns a {follower.Miracle.noun}"):
            teach(follower, miracle, cult)
    else:
        key = follower.miracles.find(miracle, follower.learnable())
        cults = {"cult": follower.which_faith(cult)} if cult else {}
        petitions.file(follower.table, "learn", follower, details={"miracle": key, **cults})


def teach(follower: AnyFollower, miracle: str, cult: str | None = None) -> None:
    require_devout(follower)
    follower.learn(miracle, cult)
    follower.character = replace(follower.character, acted=True)


def join(follower: AnyFollower, cult: str) -> None:
    require_devout(follower)
    with follower.reporting(f"{follower.name} joins a cult"):
        follower.join(cult)
        follower.character = replace(follower.character, acted=True)


def convert(follower: AnyFollower, faith: str) -> None:
    """Admit a character to a faith as a novice. Within one tradition, the stats that no faith gave are kept."""
    table, old = follower.table, follower.character
    tradition, key = find_faith(table.rules, faith)
    if (tradition.key, key) == (old.tradition, old.faith) and conduct.standing(follower) == "faithful":
        raise Refusal(f"{follower.name} already follows {follower.faith.name}. To change a figure, use `/gm adjust`.")
    state, left = tradition.novice(table.rules, key), follower.faiths.names(follower.worships())
    if tradition.key == old.tradition:
        kept = [figure.key for figure in follower.figures() if figure.key in tradition.stats]
        state = replace(state, **{stat: getattr(old.state, stat) for stat in kept})
    fresh = Character(
        old.number, old.owner, old.name, tradition.key, key, state, portrait=old.portrait, acted=old.acted
    )
    table.put(
        replace(fresh, admitted=table.number, combat=old.combat, rest_day=old.rest_day, rest_hours=old.rest_hours)
    )
    del table.followers[old.number]
    novice = follow(table, fresh)
    with novice.reporting(f"{novice.name} is admitted to {novice.faith.name}") as report:
        report.address = "mention"
        novice.renew()
        if novice.communes:
            novice.character = replace(novice.character, conduct=conduct.of(novice))
        table.tell(
            f"A novice, with {listing(novice.miracles.names(novice.repertoire()), most=6) or 'no miracles yet'}."
        )
        if left and old.acted:
            table.tell(f"The miracles, effects and standing that came from {listing(left)} are gone.")


def edit(follower: AnyFollower, name: str | None, portrait: str | None) -> None:
    old = follower.character
    new = replace(
        old,
        name=old.name if name is None else _free_name(follower.table, name, but=old.number),
        portrait=old.portrait if portrait is None else portrait,
    )
    if new == old:
        raise Refusal("Give a new name or a portrait.")
    renamed = new.name != old.name
    with follower.reporting(f"{old.name} is now {new.name}" if renamed else f"{old.name}'s portrait", story=renamed):
        follower.character = new
        if new.portrait != old.portrait:
            follower.table.tell("The portrait is shown beside what they say." if portrait else "The portrait is gone.")


def retire(follower: AnyFollower) -> None:
    with follower.reporting(f"{follower.name} retires") as report:
        follower.character = replace(follower.character, retired=True, combat=None, working=None, effects=())
        report.hint = "Their history stays. `/undo` brings them back."
