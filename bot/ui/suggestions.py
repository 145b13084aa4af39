"""What autocomplete offers. A suggestion is only ever a convenience: whatever is submitted is checked afresh."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from bot.play import queue, rulesets, undo
from bot.play.turn import Turn
from bot.rules import characters, conduct, fields, judgement, lookup, silences, verdicts
from bot.rules.follower import AnyFollower
from bot.rules.names import DOT, clip, fold, present
from bot.rules.records import Character
from bot.rules.settings import find_setting, settings, split
from bot.store.directory import Ruleset
from bot.ui.posts import MOST_CHOICES
from bot.ui.views.sheet import terms

Options = Mapping[str, Any]  # what has been filled in so far
Suggestions = Iterable[tuple[str, str | int]]  # a label, and the value that it submits
_DURATIONS = ("combat", "scene", "3 rounds", "1 shift", "1 day", "until dismissed")


def _words(words: Iterable[str], typed: str) -> Suggestions:
    wanted = fold(typed)
    return ((word, word) for word in words if wanted in fold(word))


def _labelled(labels: Iterable[tuple[str, str | int]], typed: str) -> Suggestions:
    wanted = fold(typed)
    return ((label, value) for label, value in labels if not wanted or wanted in fold(label))


def _or_as_typed(suggestions: Suggestions, typed: str) -> Suggestions:
    """For free text, so that what was written is always there to tap."""
    found = list(islice(suggestions, MOST_CHOICES - 1))
    typed = typed.strip()
    known = any(fold(str(value)) == fold(typed) for _, value in found)
    return [*found, (typed, typed)] if typed and not known and len(typed) <= 100 else found


def _own(turn: Turn, options: Options) -> AnyFollower:
    return turn.own(options.get("character") or None)


def own_characters(turn: Turn, typed: str, options: Options) -> Suggestions:
    mine = [one for one in turn.table.party if turn.gm or one.owner == turn.actor.user]
    return _words((one.name for one in sorted(mine, key=lambda one: one.owner != turn.actor.user)), typed)


def party(turn: Turn, typed: str, options: Options) -> Suggestions:
    return _words((one.name for one in turn.table.all(Character) if not one.retired), typed)


def targets(turn: Turn, typed: str, options: Options) -> Suggestions:
    return _or_as_typed(party(turn, typed, options), typed)


def several_of_party(turn: Turn, typed: str, options: Options) -> Suggestions:
    head, _, last = typed.rpartition(",")
    lists = (f"{head}, {name}" if head else name for name, _ in party(turn, last, options))
    return ((names, names) for names in lists)


def faiths(turn: Turn, typed: str, options: Options) -> Suggestions:
    rules = turn.table.rules
    names, wanted = characters.faiths(rules), fold(typed)
    paths = [path for path in names if path.startswith(f"{wanted}.")] or [
        path for path, name in names.items() if wanted in fold(name) or path.startswith(wanted)
    ]
    for path in paths:
        model, key = split(path)
        faith = rules.catalog(model)[key]
        themes = ", ".join(faith.themes(rules)) or faith.text
        yield DOT.join(present(names[path], model.chapter, themes)), path


def castable(turn: Turn, typed: str, options: Options) -> Suggestions:
    follower = _own(turn, options)
    if follower.unheard:
        return []
    miracles, labels = follower.miracles, []
    for key in islice(miracles.matching(typed, follower.repertoire()), MOST_CHOICES):
        quote, name = follower.quote(key), miracles.name(key)
        bar = "unanswered" if silences.silent(follower, key) else "" if quote.affordable else "not now"
        labels.append((bool(bar), DOT.join(present(name, terms(quote), bar)), name))
    return [(label, name) for _, label, name in sorted(labels, key=lambda found: found[0])]


def learnable(turn: Turn, typed: str, options: Options) -> Suggestions:
    follower = _own(turn, options)
    miracles = follower.miracles
    keys = miracles.matching(typed, follower.learnable())
    return ((f"{miracles.name(key)}{DOT}{miracles[key].text}", miracles.name(key)) for key in keys)


def edges(turn: Turn, typed: str, options: Options) -> Suggestions:
    return ((edge, edge) for edge in _own(turn, options).edges() if typed.strip().lower() in edge)


def acts(turn: Turn, typed: str, options: Options) -> Suggestions:
    taken = _own(turn, options).acts
    return _labelled(((f"{act}{DOT}give an amount" if "amount" in taken[act] else act, act) for act in taken), typed)


def own_cults(turn: Turn, typed: str, options: Options) -> Suggestions:
    follower = _own(turn, options)
    return _words(follower.faiths.names(follower.worships()), typed) if "cult" in follower.cast_options else []


def other_cults(turn: Turn, typed: str, options: Options) -> Suggestions:
    follower = _own(turn, options)
    others = (key for key in follower.faiths if key not in follower.worships())
    return _words(follower.faiths.names(others), typed) if "cult" in follower.cast_options else []


def stats(turn: Turn, typed: str, options: Options) -> Suggestions:
    return _figures(_own(turn, options), typed, pools=False)


def figures(turn: Turn, typed: str, options: Options) -> Suggestions:
    return _figures(_own(turn, options), typed, pools=True)


def _figures(follower: AnyFollower, typed: str, *, pools: bool) -> Suggestions:
    shown = (figure for figure in follower.all_figures() if pools or not figure.pool)
    return _labelled(((f"{figure.label}{DOT}now {figure.show()}", figure.key) for figure in shown), typed)


def figure_values(turn: Turn, typed: str, options: Options) -> Suggestions:
    figure = _own(turn, options).figure(options.get("stat") or options.get("field") or "", options.get("cult"))
    if figure.names:
        return _words(figure.names, typed)
    return (
        (str(value), str(value)) for value in range(figure.low, figure.high + 1) if str(value).startswith(typed.strip())
    )


def vows(turn: Turn, typed: str, options: Options) -> Suggestions:
    follower = _own(turn, options)
    heresy = conduct.of(follower).heresy
    kept = (
        [heresy]
        if heresy
        else [vow for key in follower.worships() for vow in follower.faiths[key].vows(follower.rules)]
    )
    return _or_as_typed(_words((clip(vow, 100) for vow in kept), typed), typed)


def rewards(turn: Turn, typed: str, options: Options) -> Suggestions:
    return _words(judgement.outcomes(_own(turn, options), pleased=True), typed)


def penalties(turn: Turn, typed: str, options: Options) -> Suggestions:
    return _words(judgement.outcomes(_own(turn, options), pleased=False), typed)


def durations(turn: Turn, typed: str, options: Options) -> Suggestions:
    return _or_as_typed(_words(_DURATIONS, typed), typed)


def requests(turn: Turn, typed: str, options: Options) -> Suggestions:
    labels = (
        (f"#{one.number} {verdicts.title(turn.table, one)}{DOT}{one.text}", one.number) for one in queue.waiting(turn)
    )
    return _labelled(labels, typed)


async def entries(turn: Turn, typed: str, options: Options) -> Suggestions:
    recent = await turn.ledger.page(2 * MOST_CHOICES)
    takeable = (
        one for one in recent if not one.undone and one.power != "sealed" and (turn.gm or one.actor == turn.actor.user)
    )
    return _labelled(
        ((f"#{one.number} {undo.headline(one, turn.actor.user, gm=turn.gm)}", one.number) for one in takeable), typed
    )


def _topics(turn: Turn, typed: str, section: str = "") -> Iterator[tuple[str, str]]:
    wanted, found = fold(typed), lookup.topics(turn.table.rules)
    for whole in True, False:
        for path, topic in found.items():
            if wanted in topic.folded and topic.folded.startswith(wanted) == whole and section in path:
                yield topic.label, path


def topics(turn: Turn, typed: str, options: Options) -> Suggestions:
    return _topics(turn, typed)


def any_miracle(turn: Turn, typed: str, options: Options) -> Suggestions:
    return _topics(turn, typed, ".miracles.")


def any_faith(turn: Turn, typed: str, options: Options) -> Suggestions:
    return _topics(turn, typed, ".faiths.")


def any_domain(turn: Turn, typed: str, options: Options) -> Suggestions:
    return _topics(turn, typed, ".domains.")


def own_miracle_first(turn: Turn, typed: str, options: Options) -> Suggestions:
    own = list(castable(turn, typed, {})) if turn.active() and not options.get("character") else []
    return own or any_miracle(turn, typed, options)


def setting_keys(turn: Turn, typed: str, options: Options) -> Suggestions:
    changed, wanted = rulesets.layer(turn), fold(typed)
    for path, setting in sorted(
        settings().items(), key=lambda item: (wanted not in fold(item[0]), item[0] not in changed)
    ):
        if wanted in fold(path) or wanted in fold(setting.field.description or ""):
            yield (
                f"{path} = {clip(fields.show(setting.value(turn.table.rules)), 20)}{DOT}{setting.field.description}",
                path,
            )


def setting_values(turn: Turn, typed: str, options: Options) -> Suggestions:
    setting = settings()[find_setting(options.get("key") or "")]
    field, now = setting.field, fields.show(setting.value(turn.table.rules))
    if fields.is_list(field):
        head, _, last = typed.rpartition(",")
        lists = (f"{head}, {word}" if head else word for word, _ in _words(["none", *fields.choices(field)], last))
        return ((items, items) for items in lists)
    if choices := fields.choices(field):
        return _words(map(fields.show, choices), typed)
    if typed.strip():
        return [(f"{typed}{DOT}it takes {fields.describe(field)}", typed)]
    usual = fields.show(field.default)
    return [
        (f"{now}{DOT}as now. It takes {fields.describe(field)}", now),
        *([] if usual == now else [(f"{usual}{DOT}standard", usual)]),
    ]


def ruleset_names(turn: Turn, typed: str, options: Options) -> Suggestions:
    return _labelled(((f"{name}{DOT}{about}", name) for name, about in rulesets.offered(turn).items()), typed)


def own_rulesets(turn: Turn, typed: str, options: Options) -> Suggestions:
    return _words((ruleset.name for ruleset in turn.home.all(Ruleset)), typed)


def games(turn: Turn, typed: str, options: Options) -> Suggestions:
    return _words((game.name for game in turn.games), typed)
