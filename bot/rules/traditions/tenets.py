"""Tenets: favour earned by acts of faith, spent without a roll, and lost by breaking a taboo."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Annotated, Any, Literal, get_args

from bot.rules import commune, effects, petitions
from bot.rules.follower import Figure, Follower, Quote
from bot.rules.names import fold, listing, plural, spoken
from bot.rules.records import Act, Call
from bot.rules.refusal import Refusal
from bot.rules.report import Pool
from bot.rules.rulebook import Rulebook
from bot.rules.schema import Faith, Line, Lore, Miracle, Refers, Sentences, number, option

Tenet = Literal["afflict", "alter", "bless", "enhance", "harm", "heal", "protect", "reveal", "summon"]
Level = Literal["minor", "medium", "major"]
ActOfFaith = Literal["prayer", "penance", "vigil", "offering", "flagellation"]


class TenetsHouse(commune.Blend):
    chapter = "tenets"
    default_will: int = number(3, -1, 6, "A new devout's Will")
    min_will: int = number(1, -1, 6, "The least Will that can gain favour or work miracles")
    favour_per_will: int = number(1, 1, 10, "Favour that can be held for each point of Will")
    start_favour: int = number(0, 0, 60, "A new devout's favour")
    prayer_gain: int = number(1, 0, 20, "Favour for an hour's prayer")
    temple_gain: int = number(2, 0, 20, "Favour for prayer in the deity's temple or shrine")
    penance_gain: int = number(1, 0, 20, "Favour for a shift of penance")
    vigil_gain: int = number(2, 0, 20, "Favour for a night's vigil")
    vigil_die: int = number(6, 1, 20, "Sides on the die of fatigue damage for a vigil")
    offering_coins: int = number(100, 1, 100_000, "Coins' worth in one offering")
    offering_gain: int = number(1, 0, 20, "Favour for each full offering")
    flagellation_severity: int = number(2, 1, 10, "Points of a wound's severity in one flagellation")
    flagellation_gain: int = number(3, 0, 20, "Favour for each full flagellation")
    small_gain: int = number(1, 0, 20, "Favour for a small act of faith")
    trial_gain: int = number(6, 0, 60, "Favour for a great trial")
    minor_cost: int = number(1, 0, 60, "Favour that a minor miracle costs")
    medium_cost: int = number(3, 0, 60, "Favour that a medium miracle costs")
    major_cost: int = number(6, 0, 60, "Favour that a major miracle costs")
    resist_base: int = number(7, 0, 30, "Added to Will for the check that ends an affliction")
    max_domains: int = number(3, 1, 10, "The most domains that a new deity may have")
    needs_approval: tuple[ActOfFaith, ...] = option((), "Acts of faith that wait for the GM")

    def cost(self, level: Level) -> int:
        return {"minor": self.minor_cost, "medium": self.medium_cost, "major": self.major_cost}[level]


class Domain(Lore):
    chapter, section, noun, starter = "tenets", "domains", "domain", False
    tenets: tuple[Tenet, ...] = option((), "The tenets that it gives, usually two")
    taboo: Line = option("", "What its followers must never do, such as “hide, or try to escape notice”")

    def check(self, rules: Rulebook) -> None:
        if not self.tenets:
            raise Refusal(f"A domain needs tenets, from {listing(get_args(Tenet))}.")

    def facts(self, rules: Rulebook) -> Iterator[str]:
        yield f"Tenets: {listing(map(spoken, self.tenets))}."
        if self.taboo:
            yield f"Taboo: {self.taboo}."


class Deity(Faith):
    chapter, noun, nouns = "tenets", "deity", "deities"
    domains: Annotated[tuple[str, ...], Refers("domains")] = option((), "One to three domains")
    taboos: Sentences = option((), "Taboos besides those of its domains")
    flagellation: bool = option(False, "It welcomes self-flagellation")

    def _domains(self, rules: Rulebook) -> list[Domain]:
        domains = rules.catalog(Domain)
        return [domains[key] for key in self.domains if key in domains]

    def tenets(self, rules: Rulebook) -> list[Tenet]:
        return sorted({tenet for domain in self._domains(rules) for tenet in domain.tenets})

    def themes(self, rules: Rulebook) -> tuple[str, ...]:
        return tuple(domain.name for domain in self._domains(rules))

    def vows(self, rules: Rulebook) -> list[str]:
        taboos = [*(domain.taboo for domain in self._domains(rules)), *self.taboos]
        return [*(f"Taboo: {taboo}" for taboo in taboos if taboo), *super().vows(rules)]

    def check(self, rules: Rulebook) -> None:
        most = rules.settings(TenetsHouse).max_domains
        if not 1 <= len(self.domains) <= most:
            raise Refusal(f"A deity has from 1 to {most} domains, such as Light and Sun. `/lookup` lists them.")

    def facts(self, rules: Rulebook) -> Iterator[str]:
        yield f"Tenets: {listing(map(spoken, self.tenets(rules)))}."
        if self.flagellation:
            yield "Welcomes self-flagellation."


class TenetMiracle(Miracle):
    chapter, starter = "tenets", False
    reads = ("will", "resist")
    tenet: Tenet = option("bless", "The tenet that grants it")
    level: Level = option("minor", "Its level, which sets its cost")
    stacks: bool = option(True, "It may be on the same target twice")
    conjuration: bool = option(False, "A caster has one conjuration of each level")
    question: bool = option(False, "It puts a question to the GM")

    essential = ("tenet",)

    @staticmethod
    def weight(fields: Mapping[str, Any]) -> int:
        return ("minor", "medium", "major").index(fields.get("level", "minor"))

    def facts(self, rules: Rulebook) -> Iterator[str]:
        yield f"{spoken(self.level)} {spoken(self.tenet)}: {rules.settings(TenetsHouse).cost(self.level)} favour."


@dataclass(frozen=True, slots=True)
class TenetsState:
    will: int
    favour: int = 0
    disapproval: bool = False
    # Entry numbers, since a deed is judged by when it was submitted.
    offended_at: int = 0
    atoned_at: int = 0
    prayer_day: int = 0
    vigil_day: int = 0
    penance_shift: int = -1


class Devout(Follower[TenetsState, TenetsHouse, Deity, TenetMiracle]):
    key, title, role = "tenets", "Tenets", "Devout"
    pitch = "earn favour by devotion, and keep your taboos."
    primer = (
        "Earn favour with `/worship`: prayer, penance, a vigil or an offering. You can hold as much as your Will.",
        "`/cast` spends it on any miracle of your deity's tenets.",
        "Break a taboo and you lose it all, until a deed atones: `/deed submit`.",
    )
    State, House, Faith, Miracle = TenetsState, TenetsHouse, Deity, TenetMiracle
    Domain = Domain
    stats = ("will",)
    acts = {"prayer": (), "penance": (), "vigil": (), "offering": ("amount",), "flagellation": ("amount",)}
    rewards = ("favour",)
    local = ("offended_at", "atoned_at", "prayer_day", "vigil_day", "penance_shift")
    refill = "Earn favour with `/worship`."

    @classmethod
    def novice(cls, rules: Rulebook, faith: str) -> TenetsState:
        return TenetsState(rules.settings(TenetsHouse).default_will)

    def renew(self) -> None:
        self.state = replace(
            self.state, favour=0 if self.state.disapproval else min(self.house.start_favour, self._most)
        )

    @property
    def _most(self) -> int:
        will = self.state.will
        return max(will, 0) * self.house.favour_per_will if will >= self.house.min_will else 0

    def reconciled(self) -> TenetsState:
        return replace(self.state, favour=self._most) if self.state.favour > self._most else self.state

    def figures(self) -> list[Figure]:
        return [
            Figure("will", "Will", self.state.will, -1, 6),
            Figure("favour", "Favour", self.state.favour, 0, 0 if self.state.disapproval else self._most, pool=True),
            Figure(
                "disapproval",
                "Disapproval",
                self.state.disapproval,
                0,
                1,
                pool=True,
                standing=True,
                names=("no", "yes"),
            ),
        ]

    def with_figure(self, key: str, value: int) -> TenetsState:
        if key != "disapproval":
            return super().with_figure(key, value)
        if value:
            return replace(self.state, favour=0, disapproval=True, offended_at=self.table.number)
        # Lifting nothing must not make the deeds that wait look as if they were done under disapproval.
        atoned_at = self.table.number if self.state.disapproval else self.state.atoned_at
        return replace(self.state, disapproval=False, atoned_at=atoned_at)

    def pools(self) -> list[Pool]:
        return [Pool("Favour", self.state.favour, self._most)]

    def standing(self) -> str:
        return ", ".join(filter(None, [super().standing(), "Under disapproval" if self.state.disapproval else ""]))

    def hint(self) -> str:
        return "Only a devotional deed atones: `/deed submit`." if self.state.disapproval else super().hint()

    def repertoire(self) -> Collection[str]:
        if self.bereft:
            return ()
        deity = self.faiths[self.character.faith]
        return self.rules.remember(
            (Deity, self.character.faith),
            lambda: self.cheapest_first(self.miracles.where("tenet", *deity.tenets(self.rules))),
        )

    def lacks(self, miracle: str) -> str:
        tenets = listing(map(spoken, self.faith.tenets(self.rules)))
        return f"{self.faith.name} doesn't grant {self.miracles.name(miracle)}. Choose from the tenets {tenets}."

    def _cost(self, miracle: str) -> int:
        return self.house.cost(self.miracles[miracle].level)

    def quote(self, miracle: str) -> Quote:
        cost = self._cost(miracle)
        chance = commune.chance(self.table, commune.rating(self, cost)) if self.communes else None
        return Quote(f"{cost} favour", cost <= self.state.favour, chance)

    def odds(self, call: Call) -> dict[str, Fraction]:
        return commune.odds(self, self._cost(call.miracle)) if self.communes else {}

    @classmethod
    def yardsticks(cls, rules: Rulebook) -> dict[str, Fraction]:
        house = rules.settings(TenetsHouse)
        costs = {level: house.cost(level) for level in get_args(Level)}
        return {
            f"A Devout's {level} miracle": commune.borrowed_yardstick(rules, house, n) for level, n in costs.items()
        }

    def _require_devotion(self) -> None:
        if self.state.will < self.house.min_will:
            raise Refusal(f"A devout needs Will {self.house.min_will:+} or more. Raise it with `/character set`.")
        if self.state.disapproval:
            raise Refusal(f"{self.name} is under disapproval. {self.hint()}")

    def cast(self, call: Call) -> None:
        miracle, cost = self.miracles[call.miracle], self._cost(call.miracle)
        self._require_devotion()
        self._require_favour(miracle.name, cost)
        if not miracle.stacks:
            call = replace(call, target=call.target or self.name)
            self._require_unstacked(call)
        question = self.table.report.say or call.target
        if miracle.question:
            petitions.require_question(self, question)
        if not commune.answered(self, call, cost):
            return
        values = {"will": self.state.will, "resist": self.house.resist_base + self.state.will}
        text, lasting = effects.work(self, call, values)
        level = miracle.level if miracle.conjuration else ""
        for old in effects.remove(self, lambda effect: bool(level) and effect.source == level):
            self.table.tell(f"It replaces {'an earlier conjuration' if old.secret else old.name}.")
        effects.sustain(self, call, text, lasting, source=level)
        if miracle.question:
            petitions.ask_god(self, question, secret=call.secret)

    def _require_favour(self, miracle: str, cost: int) -> None:
        if cost > self._most:
            will = -(-cost // self.house.favour_per_will)
            raise Refusal(
                f"{miracle} costs {cost} favour, and Will {self.state.will} holds only {self._most}. "
                f"It needs Will {will}; choose a lesser miracle."
            )
        if cost > self.state.favour:
            raise Refusal(f"{miracle} costs {cost} favour, and {self.name} has {self.state.favour}. {self.refill}")

    def _require_unstacked(self, call: Call) -> None:
        for character in self.table.party:
            for effect in character.effects:
                same = effect.miracle == call.miracle and fold(effect.target) == fold(call.target)
                if same and character.tradition == self.key and self.table.may_see(effect.secret, character.owner):
                    raise Refusal(
                        f"{effect.name} is already on {effect.target}, and doesn't stack. Pick another target."
                    )

    def needs_approval(self, act: str) -> bool:
        return act in self.house.needs_approval

    def worship(self, act: Act) -> None:
        self._require_devotion()
        if self.state.favour >= self._most:
            raise Refusal(f"{self.name} already holds all the favour they can ({self._most}). Spend some with `/cast`.")
        perform = {
            "prayer": self._pray,
            "penance": self._do_penance,
            "vigil": self._keep_vigil,
            "offering": self._offer,
            "flagellation": self._flagellate,
        }[act.name]
        if not (gain := perform(act)):
            raise Refusal(f"{spoken(act.name)} earns no favour under this game's rules. Try another act.")
        self._gain(gain)

    def _pray(self, act: Act) -> int:
        day = self.table.clock.day
        if self.state.prayer_day == day:
            raise Refusal(f"{self.name} has already prayed on day {day}. Try another act, or wait for tomorrow.")
        self.state = replace(self.state, prayer_day=day)
        temple = self.ground(act.ground) == "sacred"
        self.table.tell(f"An unbroken hour of prayer{', on sacred ground' if temple else ''}.")
        return self.house.temple_gain if temple else self.house.prayer_gain

    def _do_penance(self, act: Act) -> int:
        clock = self.table.clock
        if self.state.penance_shift == clock.shift:
            raise Refusal(f"{self.name} has already done penance this shift. Wait for the GM to move the clock.")
        if clock.shift == clock.night and self.state.vigil_day == clock.day:
            raise Refusal(f"{self.name} is keeping vigil tonight, which leaves no time for penance. Try an offering.")
        self.state = replace(self.state, penance_shift=clock.shift)
        self.table.tell("It takes the shift, whose short rest restores no Stamina or arcane fatigue.")
        return self.house.penance_gain

    def _keep_vigil(self, act: Act) -> int:
        clock, character = self.table.clock, self.character
        if self.state.vigil_day == clock.day:
            raise Refusal(f"{self.name} is already keeping vigil tonight. Try another act.")
        if self.state.penance_shift == clock.night:
            raise Refusal(f"{self.name} is spending tonight in penance. A vigil must wait for tomorrow.")
        if character.rest_day == clock.day and character.rest_hours >= self.rules.table.sleep_hours:
            raise Refusal(f"{self.name} has slept on day {clock.day}. A vigil must wait for tomorrow.")
        if not self.house.vigil_gain:
            return 0  # to be refused, which must come before the die
        self.state = replace(self.state, vigil_day=clock.day)
        self.table.tell(
            f"The night's watch deals {self.table.roll(1, self.house.vigil_die)[0]} fatigue damage "
            f"(1d{self.house.vigil_die}).",
            "Tonight's rest restores no Stamina, wounds or arcane fatigue.",
        )
        return self.house.vigil_gain

    def _offer(self, act: Act) -> int:
        coins, each = act.amount or 0, self.house.offering_coins
        if coins < each:
            raise Refusal(f"An offering needs at least {each:,} coins' worth. Say how many in the amount option.")
        self.table.tell(f"An offering worth {plural(coins, 'coin')}.")
        return coins // each * self.house.offering_gain

    def _flagellate(self, act: Act) -> int:
        severity, each = act.amount or 0, self.house.flagellation_severity
        if not self.faith.flagellation:
            raise Refusal(f"{self.faith.name} doesn't welcome flagellation. Try another act.")
        if severity < each:
            raise Refusal(f"Flagellation needs a wound of severity {each} or more. Give it in the amount option.")
        self.table.tell(f"A wound of severity {severity}.")
        return severity // each * self.house.flagellation_gain

    def _gain(self, gain: int) -> None:
        kept = min(gain, self._most - self.state.favour)
        self.state = replace(self.state, favour=self.state.favour + kept)
        lost = f", and {gain - kept:,} is lost: Will {self.state.will} holds only {self._most}" if kept < gain else ""
        self.table.tell(f"Gains {kept} favour{lost}.")

    def sleepless(self) -> str:
        return "keeping vigil" if self.state.vigil_day == self.table.clock.day else ""

    def please(self, *, small: bool, submitted: int) -> None:
        state = self.state
        if submitted < state.offended_at:
            self.table.tell("It was submitted before the offence, so it neither atones nor earns favour.")
        elif state.disapproval and not small:
            self.state = self.with_figure("disapproval", False)
            self.table.tell("The deed atones: disapproval is lifted. It earns no favour, but later ones will.")
        elif state.disapproval or submitted < state.atoned_at:
            self.table.tell("It was done under disapproval, so it earns no favour.")
        else:
            self._gain(self.house.small_gain if small else self.house.trial_gain)

    def offend(self) -> None:
        self.table.tell(f"Disapproval: favour {self.state.favour} → 0, and no act gains any until a deed atones.")
        self.state = self.with_figure("disapproval", True)

    def forsake(self) -> None:
        self.state = replace(self.state, favour=0)
