"""One thing that a user did, and all that the bot answered to it."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Generator
from contextlib import suppress
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Self

from tests.loopback.payloads import UPLOAD_LIMIT, Json, snowflake

if TYPE_CHECKING:
    from tests.loopback.members import Member
    from tests.loopback.messages import Message
    from tests.loopback.process import BotProcess


class Kind(IntEnum):
    COMMAND = 2
    COMPONENT = 3
    AUTOCOMPLETE = 4
    MODAL = 5


class Interaction:
    """Nothing is sent until this is awaited, or `send` is."""

    def __init__(self, member: Member, kind: Kind, data: Json, source: Message | None = None) -> None:
        self.id, self.member, self.kind, self.data, self.source = snowflake(), member, kind, data, source
        self.discord, self.channel = member.server.discord, member.channel
        self.token = f"t{self.id}"
        self.original: Message | None = None
        self.messages: list[Message] = []
        self.choices: list[Json] = []
        self.modal: Json = None
        self.sent_at: float | None = None
        self.acknowledged_after: float | None = None
        self.waited: float | None = None  # seconds until the answer itself, which a deferral is not
        self._settled = asyncio.Event()

    def __repr__(self) -> str:
        return f"<Interaction {self.data.get('name') or self.data['custom_id']}: {self.text!r}>"

    def __await__(self) -> Generator[Any, None, Self]:
        return self._send_and_wait().__await__()

    @property
    def age(self) -> float:
        return 0.0 if self.sent_at is None else time.perf_counter() - self.sent_at

    @property
    def acknowledged(self) -> bool:
        return self.acknowledged_after is not None

    @property
    def answered(self) -> bool:
        return self.waited is not None

    @property
    def text(self) -> str:
        return "\n".join(message.text for message in self.messages if not message.deleted)

    @property
    def public(self) -> bool:
        return any(not message.private and not message.deleted for message in self.messages)

    async def send(self, *, via: BotProcess | None = None) -> bool:
        """Deliver this, even if it was before, and don't wait. False when no bot is there to take it."""
        self.discord.interactions[self.token] = self
        self.sent_at = self.sent_at or time.perf_counter()
        sessions = via.sessions if via else None
        return await self.discord.gateway.deliver(self.member.server.id, self._payload(), among=sessions)

    async def wait(self, seconds: float = 30) -> Self:
        """Wait for the answer and, if Discord is strict, for what follows close behind it."""
        await self._settle_within(min(seconds, self.discord.deadline))
        if self.acknowledged:
            await self._settle_within(seconds)
        if not self.answered:
            state = "deferred, and never finished" if self.acknowledged else "not acknowledged"
            raise TimeoutError(f"{self} was {state}; violations: {self.discord.violations}")
        if self.discord.strict and self.kind is not Kind.AUTOCOMPLETE:
            await self.discord.quiet()
        return self

    def finish(self) -> None:
        if not self.answered:
            self.waited = self.age
            self._settled.set()

    async def _settle_within(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._settled.wait()

    async def _send_and_wait(self) -> Self:
        if self.sent_at is None and not await self.send():
            raise ConnectionError(f"no bot is connected for {self}")
        return await self.wait()

    def _payload(self) -> Json:
        server_id = str(self.member.server.id)
        payload = {
            "id": str(self.id), "token": self.token, "type": self.kind, "version": 1, "data": self.data,
            "application_id": self.discord.bot["id"], "app_permissions": str(int(self.channel.app_permissions)),
            "guild_id": server_id, "channel_id": str(self.channel.id), "channel": self.channel.payload(),
            "member": self.member.payload(), "locale": "en-GB", "context": 0,
            "attachment_size_limit": UPLOAD_LIMIT, "authorizing_integration_owners": {"0": server_id},
        }  # fmt: skip
        return payload | {"message": self.source.payload} if self.source else payload
