"""What waits on the GM."""

from bot.play import queue
from bot.play.turn import Turn
from bot.rules import verdicts
from bot.rules.names import DOT, clip, plural, present
from bot.rules.records import Request
from bot.ui import reports, text
from bot.ui.posts import MOST_CHOICES, Button, Menu, Option, Post, control, paged

_COMING = 4


def gm_queue(turn: Turn, start: int = 0) -> Post:
    """The oldest request from `start` on, ready to decide, and after a verdict the next takes its place."""
    turn.require("gm")
    game, waiting = turn.game.id, queue.waiting(turn)
    if not waiting:
        return Post("The queue is empty", ["Nothing waits for you."], "good")
    at = next((index for index, request in enumerate(waiting) if request.number >= start), 0)
    request, others = waiting[at], [*waiting[at + 1 :], *waiting[:at]]
    card = verdicts.card(turn.table.fork(), request)
    card.verdict = ""
    post = reports.plain(card, game)
    post.private, post.footer = True, f"{at + 1} of {len(waiting):,} waiting · #{request.number}"
    who = "" if request.character else text.user(request.user)
    where = "" if request.channel == turn.actor.channel else text.channel(request.channel)
    post.lines.insert(0, DOT.join(present(f"Sent {text.ago(request.at)}", who, where)))
    if others:
        titles = [verdicts.title(turn.table, other) for other in others[:MOST_CHOICES]]
        options = [
            Option(f"#{one.number} {title}", str(one.number), one.text)
            for one, title in zip(others, titles, strict=False)
        ]
        post.menu = Menu(f"Jump to one of {plural(len(others), 'other')}", control("jump", game), options)
        post.buttons.append(Button("Skip", control("queue", game, others[0].number)))
        coming = (
            f"{title}: {one.text}" if one.text else title for one, title in zip(others[:_COMING], titles, strict=False)
        )
        post.lines += ["\n**Then**", *(f"• {text.escape(clip(line, 70))}" for line in coming)]
    return post


def deeds(turn: Turn, page: int = 0) -> Post:
    def show(request: Request) -> str:
        title = text.bold(f"#{request.number} {verdicts.title(turn.table, request)}")
        return f"{title}{DOT}{text.ago(request.at)}\n{text.quote(clip(request.text, 150))}".rstrip()

    waiting = queue.waiting(turn)
    post = Post("Waiting for the GM", [] if waiting else ["Nothing. Ask for a verdict with `/deed submit`."])
    if waiting and turn.gm:
        post.buttons.append(Button("Open the queue", control("queue", turn.game.id)))
    return paged(post, waiting, show, each=10, page=page, turning=control("deeds", turn.game.id))
