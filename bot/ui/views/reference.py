"""Looking things up: lore, rules and odds."""

from bot.play.turn import Turn, Who
from bot.rules import lookup
from bot.rules.names import present
from bot.rules.records import Call
from bot.ui import text
from bot.ui.posts import Post


def look_up(turn: Turn, typed: str, *, show: bool = False) -> Post:
    rules = turn.table.rules
    paths, topics = lookup.find(rules, typed)[:4], lookup.topics(rules)
    lines = []
    for path in paths:
        lines += present(len(paths) > 1 and f"\n{text.bold(topics[path].label)}")
        lines += map(text.escape, lookup.explain(rules, path))
    title = topics[paths[0]].name if len(paths) > 1 else topics[paths[0]].label
    return Post(title, next(text.chunks(lines, most=70), []), private=not show)


def odds(turn: Turn, who: Who, call: Call) -> Post:
    follower = turn.anyone(who) if who or turn.active() else None
    title, chances = lookup.odds(turn.table, follower, call)
    lines = [f"{text.bar(chance)} **{float(chance):.1%}** {text.escape(name)}" for name, chance in chances.items()]
    exact = f"Exactly {', '.join(map(str, list(chances.values())[:6]))}" if chances else ""
    return Post(
        f"Odds of {title}", lines or ["**100%**: there is no roll. It works whenever it can be paid for."], footer=exact
    )
