"""The ledger, a page or an entry at a time."""

from bot.play import undo
from bot.play.turn import Turn, Who
from bot.rules.names import DOT, clip, pick, present
from bot.rules.records import Character
from bot.rules.refusal import Refusal
from bot.store.ledger import Entry, mark
from bot.ui import reports, text
from bot.ui.posts import Button, Menu, Option, Post, control, paged_lines

_A_PAGE = 10


def _headline(turn: Turn, entry: Entry) -> str:
    return clip(undo.headline(entry, turn.actor.user, gm=turn.gm), 90)


def _line(turn: Turn, entry: Entry, character: int) -> str:
    told, headline = entry.told(), text.escape(_headline(turn, entry))
    own = next((one for one in told if one.character == character), told[0])
    # Pool totals are public, even after a secret.
    left = ", ".join(present(*map(str, own.pools[:2]), own.standing))
    details = [
        text.escape(clip(left, 90)),
        "secret" if told[0].secret and told[0].visible_to(turn.actor.user, turn.gm) else "",
        "played by the GM" if told[0].by_gm else "",
        text.ago(entry.at),
        text.post_link(entry.server, turn.store.post_of(entry)),
    ]
    head = f"**#{entry.number}** " + (f"~~{headline}~~ (undone)" if entry.undone else headline)
    return f"{head}\n{DOT.join(filter(None, details))}"


async def history(turn: Turn, who: Who = None, kind: str = "", before: int = 0) -> Post:
    # A retired character has a history too.
    names = {one.number: one.name for one in turn.table.all(Character)}
    character = who if isinstance(who, int) else (turn.named(who) or pick(who, names, "character")) if who else 0
    subject = mark(None, Character.shelf, character) if character else ""
    entries = await turn.ledger.page(_A_PAGE + 1, before=before, subject=subject, kind=kind)
    shown, game = entries[:_A_PAGE], turn.game.id
    post = Post(DOT.join(present("History", names.get(character, turn.game.name), kind)))
    post.lines = [text.shorten(_line(turn, entry, character), 400) for entry in shown] or ["Nothing yet."]
    if shown:
        options = [Option(f"#{entry.number} {_headline(turn, entry)}", str(entry.number)) for entry in shown]
        post.menu = Menu("Read an entry in full", control("read", game), options)
    if before:
        post.buttons.append(Button("Newest", control("history", game, character, kind, 0)))
    if len(entries) > _A_PAGE:
        post.buttons.append(Button("Older", control("history", game, character, kind, shown[-1].number)))
    return post


async def entry(turn: Turn, number: int, page: int = 0) -> Post:
    if not (found := await turn.ledger.entry(number)):
        raise Refusal(f"This game has no entry #{number}. `/history` shows the entries.")
    if not (visible := [report for report in found.told() if report.visible_to(turn.actor.user, turn.gm)]):
        raise Refusal("That is a secret, for its player and the GMs.")
    lines = []
    for report in visible:
        heading = [] if report is visible[0] else [f"\n{text.bold(report.title)}"]
        lines += [*heading, *reports.opening(report), *map(text.escape, report.lines), *reports.closing(report)]
    post = Post(visible[0].title, tone=visible[0].tone, footer=reports.footer(found, visible[0]))
    post.content = f"By {text.user(found.actor)}, {text.ago(found.at)}" if found.actor else ""
    post.buttons.append(Button("History", control("history", turn.game.id, 0, "", 0)))
    return paged_lines(post, lines, page=page, turning=control("entry", turn.game.id, number))
