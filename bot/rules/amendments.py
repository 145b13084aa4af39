"""Changing one layer of the rules. Whatever is written is checked here, however it arrived."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from typing import Any

from bot.rules import changes, fields
from bot.rules.book import Book
from bot.rules.limits import Limit
from bot.rules.names import clip, fold, listing, nearest, plural, proper, slug, unknown
from bot.rules.records import Patch
from bot.rules.refusal import Refusal
from bot.rules.rulebook import REMOVED, Fields, Layer, Rulebook
from bot.rules.schema import Lore
from bot.rules.settings import CHAPTERS, SECTIONS, settings, split
from bot.rules.table import Table
from bot.rules.traditions import TRADITIONS

LIMITS = {"miracles": Limit.MIRACLES, "faiths": Limit.FAITHS, "domains": Limit.DOMAINS}
_MOST_MISTAKES = 5


class Amendment:
    """Gather changes, then `finish`. Mistakes are collected, so that one refusal names several."""

    def __init__(self, beneath: Rulebook, layer: Layer, before: Rulebook | None = None) -> None:
        self.beneath, self.old = beneath, layer
        self.before = self.after = before or beneath.under(layer)
        self.layer = dict(layer)
        self.remarks: list[str] = []
        self._written: dict[str, str] = {}  # each path, and how to point a person to it
        self._mistakes: list[str] = []

    @contextmanager
    def at(self, where: str) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self._mistakes.append(f"{where}: {refusal}" if where else str(refusal))
            if len(self._mistakes) >= _MOST_MISTAKES:
                self._refuse_mistakes()

    def _refuse_mistakes(self) -> None:
        if self._mistakes:
            raise Refusal("\n".join(self._mistakes))

    def set(self, path: str, typed: Any) -> None:
        setting = settings()[path]
        self.layer[path] = fields.read(setting.model, setting.name, typed)
        if self.layer[path] == setting.value(self.beneath):
            del self.layer[path]

    def create(self, model: type[Lore], given: Fields, where: str = "") -> None:
        catalog, name = self.before.catalog(model), proper(str(given.get("name", "")))
        stem = slug(name)[: Limit.NAME.most - 5]
        keys = (f"{stem}-{n}" if n > 1 else stem for n in count(1))
        key = next(key for key in keys if key not in catalog and catalog.path(key) not in self._written)
        # Something of the same key may lie hidden beneath, and none of it should show through.
        defaults = {name: field.default for name, field in model.model_fields.items() if name != "name"}
        self._require_essentials(model, given)
        self.write(model, key, {**defaults, **given}, where)

    def edit(self, model: type[Lore], key: str, given: Fields, where: str = "") -> None:
        self.write(model, key, {**self.layer.get(self.before.catalog(model).path(key), {}), **given}, where)

    def write(self, model: type[Lore], key: str, given: Fields, where: str = "") -> None:
        """Make `given` the whole of what this layer says about a key."""
        path = self.beneath.catalog(model).path(key)
        if given == self.old.get(path):
            self.layer[path] = given
            return
        named = {
            fields.own_key(name, [*model.model_fields, "removed"], "field"): value for name, value in given.items()
        }
        removed = named.pop("removed", False)
        if removed is True:
            self.remove(model, key)
            return
        if removed is not False:
            raise Refusal("removed is true or false.")
        patch = {name: fields.read(model, name, value) for name, value in named.items()}
        if key not in self.beneath.catalog(model):
            if "name" not in patch:
                near = nearest(key, self.beneath.catalog(model), 1)
                raise Refusal(
                    f"A new {model.noun} needs a name.{f' Did you mean to change {near[0]}?' if near else ''}"
                )
            self._require_essentials(model, patch)
        self.layer[path], self._written[path] = patch, where

    @staticmethod
    def _require_essentials(model: type[Lore], given: Fields) -> None:
        for name in model.essential:
            if given.get(name) in (None, "", [], ()):
                field = model.model_fields[name]
                raise Refusal(f"A new {model.noun} needs its {name}: {fields.describe(field)}.")

    def remove(self, model: type[Lore], key: str) -> None:
        path = self.beneath.catalog(model).path(key)
        if key in self.beneath.catalog(model):
            self.layer[path] = REMOVED
        elif self.layer.pop(path, None) is None:
            raise unknown(key, self.beneath.catalog(model), model.noun)

    def finish(self) -> "Amendment":
        self._refuse_mistakes()
        if len(self.layer) > Limit.DOMAINS.most:
            check_size(self.layer)
        draft = self.beneath.under(self.layer)
        for path, where in self._written.items():
            with self.at(where):
                self._settle(draft, path)
        self.after = self.beneath.under(self.layer)
        for model in CHAPTERS.values():
            with self.at(""):
                self.after.settings(model).check()
        self._refuse_mistakes()
        for path, where in self._written.items():
            with self.at(where):
                self._check(path)
        self._refuse_mistakes()
        return self

    def _settle(self, draft: Rulebook, path: str) -> None:
        """Turn names into keys, and keep only what differs from the rules beneath."""
        (model, key), patch = split(path), dict(self.layer[path])
        for name, field in model.model_fields.items():
            if patch.get(name) and (section := fields.refers_to(field)):
                catalog = draft.catalog(SECTIONS[f"{model.chapter}.{section}"])
                dormant = self.before.catalog(model).fields.get(key, {}).get(name, ())
                found = (item if item in catalog or item in dormant else catalog.find(item) for item in patch[name])
                patch[name] = list(dict.fromkeys(found))
        beneath = self.beneath.catalog(model)
        base = (beneath[key] if key in beneath else model(name=patch["name"])).model_dump(mode="json")
        stated = ("name", *model.essential) if key not in beneath else ()
        self.layer[path] = {name: value for name, value in patch.items() if value != base.get(name) or name in stated}
        if not self.layer[path] and self.layer.get("table.starter_content", True):
            del self.layer[path]

    def _check(self, path: str) -> None:
        model, key = split(path)
        catalog = self.after.catalog(model)
        if key not in catalog:
            return
        lore = catalog[key]
        if self.after.remember(model, lambda: Counter(catalog.folded.values()))[fold(lore.name)] > 1:
            raise Refusal(f"There is already a {model.noun} called {lore.name}. Edit that one, or choose another name.")
        lore.check(self.after)
        self.remarks += [f"{lore.name}: {remark}" for remark in lore.remarks(self.after)]

    @property
    def edits(self) -> dict[str, Any]:
        return difference(self.old, self.layer)


def check_size(layer: Layer) -> None:
    sections = Counter(path.split(".")[1] for path, value in layer.items() if value != REMOVED)
    for section, limit in LIMITS.items():
        limit.check(sections[section])


def difference(old: Layer, new: Layer) -> dict[str, Any]:
    """Each path whose value changes, with None where it goes."""
    return {path: new.get(path) for path in {**old, **new} if old.get(path) != new.get(path)}


def apply(book: Book, edits: Layer) -> None:
    for path, value in edits.items():
        if value is None:
            book.drop(Patch(path, None))
        else:
            book.put(Patch(path, value))


def describe(before: Rulebook, after: Rulebook, edits: Layer) -> list[str]:
    lines: list[str] = []
    lore: dict[tuple[str, type[Lore]], list[str]] = {}
    for path in edits:
        if setting := settings().get(path):
            lines.append(f"{path}: {fields.show(setting.value(before))} → {fields.show(setting.value(after))}")
            continue
        model, key = split(path)
        old, new = before.catalog(model), after.catalog(model)
        if key in old and key in new:
            changed = [name for name in model.model_fields if getattr(old[key], name) != getattr(new[key], name)]
            renamed = f"now {new.name(key)}" if "name" in changed else ""
            detail = ", ".join(filter(None, [renamed, *(name for name in changed if name != "name")]))
            lore.setdefault(("Changed", model), []).append(f"{old.name(key)} ({clip(detail, 80) or 'kept'})")
        elif key in old or key in new:
            verb, catalog = ("Added", new) if key in new else ("Removed", old)
            lore.setdefault((verb, model), []).append(catalog.name(key))
    for (verb, model), names in lore.items():
        noun = plural(len(names), model.noun, model.nouns)
        lines.append(f"{verb} {noun} ({model.chapter}): {listing(names, most=8)}.")
    return lines


def shifted_odds(before: Rulebook, after: Rulebook) -> list[str]:
    lines = []
    for tradition in TRADITIONS.values():
        if before.settings(tradition.House) != after.settings(tradition.House):
            old, new = tradition.yardsticks(before), tradition.yardsticks(after)
            shifted = [name for name in new if old.get(name) != new[name]]
            lines += [f"{name}: {float(old.get(name, 1)):.1%} → {float(new[name]):.1%}" for name in shifted]
    return lines


def draft(amendment: Amendment, change: Mapping[str, Any]) -> Amendment:
    """One faith, miracle or domain: made when it has no key, removed when it has no fields, and otherwise edited."""
    model, key, given = SECTIONS[change["part"]], change.get("key"), change.get("fields")
    if key and key not in amendment.before.catalog(model):
        raise Refusal(f"That {model.noun} is no longer in the rules.")
    if not key:
        amendment.create(model, given or {})
    elif given is None:
        amendment.remove(model, key)
    else:
        amendment.edit(model, key, given)
    if not amendment.finish().edits:
        raise Refusal("That is how it already stands, so nothing has changed.")
    return amendment


def tell(table: Table, amendment: Amendment) -> None:
    """What has been written, in full when it is one thing."""
    edits = amendment.edits
    table.tell(*describe(amendment.before, amendment.after, edits))
    if len(edits) == 1 and (path := next(iter(edits))) not in settings():
        model, key = split(path)
        if key in amendment.after.catalog(model):
            table.tell(*amendment.after.catalog(model)[key].read_out(amendment.after))
    table.tell(*amendment.remarks[:10])


def adopt(table: Table, change: Mapping[str, Any]) -> None:
    """Make a change to this game's own layer."""
    amendment = draft(Amendment(table.house, table.layer, table.rules), change)
    before = table.fork()
    apply(table, amendment.edits)
    tell(table, amendment)
    table.tell(*changes.in_party(before, table.fork(rules=amendment.after)))
