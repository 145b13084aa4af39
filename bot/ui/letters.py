"""Reports that Discord wouldn't take: tried again in their channel, and handed to their reader at the next call."""

from dataclasses import replace

from bot.play.drafts import digest
from bot.play.referee import Referee
from bot.play.turn import Actor, Turn
from bot.store.directory import Letter
from bot.store.ledger import Entry
from bot.ui import reports
from bot.ui.courier import Courier
from bot.ui.posts import Post
from bot.ui.reply import Reply

RETRIES = (30, 120, 600, 3600, 6 * 3600)  # seconds before each attempt
_AT_ONCE = 5


class Letters:
    def __init__(self, courier: Courier, referee: Referee) -> None:
        self._courier, self._referee = courier, referee

    async def retry(self, actor: Actor, key: str) -> None:
        """A letter's time has come."""
        if not (letter := (await self._referee.look(actor)).home.get(Letter, key)):
            return
        if opened := await self._open(actor, letter):
            entry, post = opened
            if not (message := await self._courier.post(letter.channel, post, nonce=digest(key))):
                tries = letter.tries + 1
                due = actor.now + RETRIES[tries] if tries < len(RETRIES) else None
                await self._amend(actor, letter, replace(letter, tries=tries, due=due))
                return
            self._referee.store.note_post(entry, letter.channel, message)
        await self._amend(actor, letter, replace(letter, reader=0, due=None))

    async def hand_over(self, turn: Turn, reply: Reply) -> None:
        """Give somebody who has just called what could not be sent to them."""
        for letter in [one for one in turn.home.all(Letter) if one.reader == turn.actor.user][:_AT_ONCE]:
            if opened := await self._open(turn.actor, letter):
                post = replace(opened[1], private=True, content="This couldn't reach you earlier:", users=(), roles=())
                if await reply.send(post) is None:
                    return
            await self._amend(turn.actor, letter, replace(letter, reader=0))

    async def _amend(self, actor: Actor, old: Letter, new: Letter) -> None:
        """A letter is kept for as long as a reader or a channel waits for it."""
        async with self._referee.hold(actor) as turn:
            if turn.home.get(Letter, old.key) == old:
                (turn.home.put if new.reader or new.due else turn.home.drop)(new)

    async def _open(self, actor: Actor, letter: Letter) -> tuple[Entry, Post] | None:
        """Nothing, if its game or its entry has since been taken back."""
        turn = await self._referee.look(actor._replace(game=None))
        if not any(game.id == letter.game for game in turn.games):
            return None
        turn = await self._referee.look(actor._replace(game=letter.game))
        entry = await turn.ledger.entry(letter.entry)
        if not entry or entry.undone or letter.report >= len(told := entry.told()):
            return None
        return entry, await reports.illustrated(turn, entry, told[letter.report])
