"""Files to take away: a character, a game, its chronicle, and a user's own data."""

import asyncio
from collections.abc import Iterator
from datetime import UTC, datetime

import orjson

from bot.files import characters as character_files
from bot.files import games as game_files
from bot.play import archives, characters, privacy
from bot.play.referee import Referee
from bot.play.turn import Actor, Turn, Who
from bot.rules.names import listing
from bot.rules.records import Clock
from bot.rules.traditions import follow
from bot.store.ledger import Entry
from bot.ui import text
from bot.ui.posts import Attachment, Button, Post, control
from bot.ui.views.rulesets import file_name

_STORY = ("cast", "worship", "rest", "roll", "request", "verdict", "judgement", "character", "scene", "deck")


async def character(turn: Turn, who: Who) -> Post:
    document, picture = await characters.export(turn, who)
    file = Attachment(file_name(document["name"], ".json"), character_files.write(document, picture))
    return Post(content="Bring it into any game with `/character import`.", file=file)


async def game(turn: Turn) -> Post:
    suffix, content = await archives.export(turn)
    secrets = (
        "It holds the game's secrets." if turn.gm else "Secrets are left out, since you are not a GM of this game."
    )
    return Post(
        content=f"`/game import` restores this on any server. {secrets}",
        file=Attachment(file_name(turn.game.name, suffix), content),
    )


def _passages(entries: list[Entry], shift: int | None) -> Iterator[str]:
    for entry in entries:
        # A request is told where it is answered.
        if not (told := [report for report in entry.told() if not report.secret and not report.request]):
            continue
        if entry.shift != shift:
            shift = entry.shift
            yield f"## {Clock(shift)}\n\n*{datetime.fromtimestamp(entry.at, UTC):%d %B %Y}*"
        for report in (report for report in told if report.title != str(Clock(shift)) or report.lines):
            head = text.bold(f"{report.title.rstrip('.')}.")
            words = [report.verdict and f"{report.verdict}.", *report.lines, report.note and f"The GM: “{report.note}”"]
            body = " ".join(text.escape(word) for word in words if word)
            yield f"{head}\n\n{text.quote(report.say)}\n\n{body}".rstrip() if report.say else f"{head} {body}".rstrip()


async def chronicle(turn: Turn) -> Post:
    """The story so far in Markdown, with no secrets, no bookkeeping and nothing that was taken back."""
    archives.require_keeper(turn)
    followers = [follow(turn.table, one) for one in turn.table.party]
    cast = [
        f"- {text.bold(one.name)}, {text.escape(f'{one.role} of {listing(one.faiths.names(one.worships()))}')}"
        for one in followers
    ]
    parts, shift = [f"# The chronicle of {text.escape(turn.game.name)}", "\n".join(cast)], None
    async for page in archives.entries(turn):
        story = [entry for entry in page if entry.kind in _STORY and not entry.undone]
        passages = await asyncio.to_thread(list, _passages(story, shift))
        parts.append("\n\n".join(passages))
        shift = next(
            (entry.shift for entry in reversed(story) if any(not r.secret and not r.request for r in entry.told())),
            shift,
        )
    suffix, content = await asyncio.to_thread(
        lambda: game_files.packed(".md", "\n\n".join(filter(None, parts)).encode() + b"\n")
    )
    return Post(
        content="The story so far, with no secrets in it.", file=Attachment(file_name(turn.game.name, suffix), content)
    )


def privacy_menu(turn: Turn) -> Post:
    lines = [
        "Orison keeps your Discord id, your characters and portraits, and what you did and wrote with its commands.",
        "It reads no messages, except one that you submit as a deed.",
        "Both buttons cover every server that this bot is in.",
    ]
    buttons = [
        Button("Send me my data", control("mydata", turn.game.id)),
        Button("Erase my data…", control("erase", turn.game.id), "bad"),
    ]
    return Post("Your data", lines, buttons=buttons)


def erasure_warning(turn: Turn) -> Post:
    lines = [
        "This deletes all your characters, requests and prose, **on every server**, and can't be undone.",
        "Messages already posted stay in Discord, and faiths and miracles that a game has adopted stay in that game.",
    ]
    return Post(
        "Erase your data?", lines, "bad", buttons=[Button("Erase everything", control("erased", turn.game.id), "bad")]
    )


async def own_data(referee: Referee, actor: Actor) -> Post:
    data = await privacy.gather(referee, actor)
    suffix, content = await asyncio.to_thread(
        lambda: game_files.packed(".json", orjson.dumps(game_files.safe(data), option=orjson.OPT_INDENT_2))
    )
    return Post(content="Here is all that Orison keeps about you.", file=Attachment(f"my-orison-data{suffix}", content))
