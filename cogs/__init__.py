"""Slash commands and buttons. Each reads its options, calls one use case or view, and no more."""

from cogs.admin import Admin
from cogs.base import Cog
from cogs.characters import Characters
from cogs.deeds import Deeds
from cogs.gm import GameMaster
from cogs.ledger import Ledger
from cogs.lore import Lore
from cogs.miracles import Miracles
from cogs.personal import Personal
from cogs.rulesets import Rulesets
from cogs.scenes import Scenes
from cogs.table import Table

COGS: tuple[type[Cog], ...] = (
    Characters,
    Miracles,
    Deeds,
    Table,
    Ledger,
    Personal,
    GameMaster,
    Scenes,
    Lore,
    Admin,
    Rulesets,
)
