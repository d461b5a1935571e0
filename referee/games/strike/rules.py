"""K1 to K15: who may strike what, who may block, what comes of it, and what a Raid adds."""

from collections.abc import Callable, Container
from typing import Any, Literal, NamedTuple

from referee.core.errors import BadInput, Illegal
from referee.core.result import HouseRules, Key, Step, obvious
from referee.games.strike import keys

PACK_SIZE = 3
PACK_BONUS = 1
RAID_HEAT = {2: 150, 3: 200}
"""What a Hostile Raid adds to a Base Load, by the number of HACK counters (K15)."""

Unknown = Literal["atk", "hp", "raider"]
"""What may be unknown about a card."""
Lockdown = bool | Literal["KR9"]
"""Whether the defender is under LOCKDOWN. "KR9" says that only that ruling has kept it alive."""
Role = Literal["striker", "target", "blocker"]
Gauge = Literal["heat", "hack"]
"""What a group may set a limit to (KR12)."""


class Personnel(NamedTuple):
    """A card in play. `atk` and `hp` are the card's own; gear and GRANTS are the bonuses."""

    name: str
    atk: int | None = None
    hp: int | None = None
    damage: int = 0
    hack: int = 0
    raider: bool | None = False
    guard: bool = False
    armor: bool = False
    amr: bool = False
    pack: bool = False
    """It gains in a pack, and is in one."""
    slippery: bool = False
    shields: bool = False
    exhausted: bool = False
    orientation: bool = False
    stationed: bool = False
    atk_bonus: int = 0
    hp_bonus: int = 0
    inferred: tuple[str, ...] = ()
    """The stats that rest on our reading of the game's example."""
    lone: bool = False
    """It would gain in a pack, but is not in one."""
    defense: bool = False
    """It is a DEFENSE card, and so no RAIDER unless it says so (KR11)."""
    blocked: bool = False
    """It is exhausted because it blocked (KR1)."""
    card: str = ""
    """The name on its card, unless it was given as plain stats."""

    def total_atk(self, own: int) -> int:
        return max(0, own + self.atk_bonus + (PACK_BONUS if self.pack else 0))

    def is_down(self) -> bool:
        return self.hp is not None and self.damage >= self.hp + self.hp_bonus


class Facility(NamedTuple):
    name: str
    integrity: int


class Reactor(NamedTuple):
    name: str = "the reactor"


Target = Personnel | Facility | Reactor
Learn = Callable[[Personnel, Unknown], int]
"""Supplies an unknown fact at the moment it matters, or raises."""


class Hit(NamedTuple):
    damage_taken: int = 0
    destroyed: bool = False


class Strike(NamedTuple):
    heat: int
    hack: int
    striker: Hit
    target: Hit | None
    blocker: Hit | None
    blocker_exhausted: bool
    steps: list[Step]

    def hits(self) -> dict[Role, Hit | None]:
        return {"striker": self.striker, "target": self.target, "blocker": self.blocker}


def in_pack(card: str, friends: list[str], rules: HouseRules) -> bool:
    """`friends` are the cards of all its owner's Personnel in play, its own included (KR2)."""
    same = rules[keys.PACK_COUNTS] == "same-card"
    return (friends.count(card) if same else len(friends)) >= PACK_SIZE


def refuse_to_guess(unit: Personnel, fact: Unknown) -> int:
    raise BadInput(f"{unit.name}'s {fact.upper()} matters here and is not known.")


class Striking:
    """A strike being worked out. Facts are read through it, so each is explained once."""

    def __init__(
        self, rules: HouseRules, learn: Learn = refuse_to_guess, familiar: Container[str] = ()
    ) -> None:
        """What we infer of a `familiar` card has been said before, and is left to `why`."""
        self._familiar = familiar
        self.rules = rules
        self.steps: list[Step] = []
        self._learn = learn

    def say(self, rule: str, text: str, *used: Key[Any], is_known: bool = False) -> None:
        step = self.rules.step(rule, text, *used)._replace(obvious=is_known)
        if step not in self.steps:
            self.steps.append(step)

    def _own(self, unit: Personnel, fact: Unknown) -> int:
        known: int | None = getattr(unit, fact)
        return self._learn(unit, fact) if known is None else known

    def _credit(self, unit: Personnel, fact: Unknown, stated: str) -> None:
        if fact in unit.inferred:
            text = f"{unit.card or unit.name} {stated}, going by the game's example."
            self.say("cards", text, is_known=unit.card in self._familiar)

    def atk(self, unit: Personnel) -> int:
        atk = unit.total_atk(self._own(unit, "atk"))
        self._credit(unit, "atk", f"has ATK {atk - PACK_BONUS if unit.pack else atk}")
        if unit.pack:
            self.say("KR2", f"{unit.name} is in a pack: +1 makes ATK {atk}.", keys.PACK_COUNTS)
        elif unit.lone:
            self.say("KR2", f"{unit.name} is not in a pack of three.", keys.PACK_COUNTS)
        return atk

    def hp(self, unit: Personnel) -> int:
        hp = self._own(unit, "hp") + unit.hp_bonus
        self._credit(unit, "hp", f"has HP {hp}")
        return hp

    def check_striker(self, striker: Personnel) -> None:
        for barred, state in (
            (striker.exhausted, "exhausted"),
            (striker.orientation, "still under ORIENTATION"),
            (striker.stationed, "stationed"),
        ):
            if barred:
                raise Illegal("K1", f"{striker.name} is {state} and cannot strike.")

    def check_target(
        self, striker: Personnel, target: Target, lockdown: Lockdown, squad_leader: bool
    ) -> None:
        if lockdown:
            rule = "K4; it still holds by our ruling KR9" if lockdown == "KR9" else "K4"
            raise Illegal(rule, f"Under LOCKDOWN, {target.name} cannot be struck.")
        if isinstance(target, Personnel):
            return
        if squad_leader and isinstance(target, Facility):
            reason = f"A stationed TRT Squad Leader shields {target.name}."
            raise Illegal("K3; even if exhausted, by our ruling KR5", reason)
        if striker.defense and striker.raider is None:
            reason = (
                f"{striker.name} is a DEFENSE card, so no RAIDER, and cannot strike {target.name}."
            )
            inferred = ", and DEFENSE is our inference" if "defense" in striker.inferred else ""
            raise Illegal(f"K2; by our ruling KR11{inferred}", reason)
        if not (striker.raider or self._own(striker, "raider")):
            raise Illegal("K2", f"{striker.name} is no RAIDER and cannot strike {target.name}.")
        self._credit(striker, "raider", "is a RAIDER")

    def check_blocker(self, striker: Personnel, blocker: Personnel) -> None:
        if not blocker.stationed:
            raise Illegal("K5", f"{blocker.name} is not stationed and cannot block.")
        if blocker.exhausted:
            rule = "K5; blocking exhausts by our ruling KR1" if blocker.blocked else "K5"
            raise Illegal(rule, f"{blocker.name} is exhausted and cannot block.")
        if striker.slippery:
            if self.atk(blocker) < 1:
                rule = "K6; its ATK is our inference" if "atk" in blocker.inferred else "K6"
                raise Illegal(rule, f"{blocker.name} needs ATK 1 or more to block {striker.name}.")
            self.say("K6", f"{blocker.name} has the ATK it takes to block {striker.name}.")

    def resolve(
        self,
        striker: Personnel,
        target: Target,
        blocker: Personnel | None = None,
        *,
        hack: bool = False,
        lockdown: Lockdown = False,
        squad_leader: bool = False,
    ) -> Strike:
        self.check_striker(striker)
        declared = f"{striker.name} strikes {target.name} and becomes exhausted."
        self.steps.append(obvious(self.rules.step("K1", declared)))
        led = squad_leader or bool(blocker and blocker.shields and blocker.stationed)
        self.check_target(striker, target, lockdown, led)
        untouched = None if isinstance(target, Reactor) else Hit()
        strike = Strike(0, 0, Hit(), untouched, None, False, self.steps)
        if blocker:
            if hack:
                self.say("KR3", "HACK is chosen only once a block is declined.")
            return self._blocked(strike, striker, target, blocker)
        if isinstance(target, Reactor):
            return self._raid(strike, striker, hack)
        if hack:
            raise Illegal("K14", "Only a strike at the reactor can HACK.")
        if isinstance(target, Facility):
            atk = self.atk(striker)
            left = max(0, target.integrity - atk)
            fate = f"{left} is left" if left else "it is destroyed and its GRANTS end"
            self.say("K13", f"ATK {atk} comes off Integrity {target.integrity}: {fate}.")
            return strike._replace(target=Hit(atk, not left))
        unused = " Its GUARD counts only when blocking." if target.guard else ""
        if target.amr:
            unused += " An AMR helps only a striker."
        self.say("K12", f"Nobody blocks, so {target.name} fights for itself.{unused}")
        if target.exhausted:
            self.say("KR3", "An exhausted target still hits back.")
        to_striker, to_target = self._fight(striker, target, guarding=False)
        return strike._replace(striker=to_striker, target=to_target)

    def _blocked(
        self, strike: Strike, striker: Personnel, target: Target, blocker: Personnel
    ) -> Strike:
        self.check_blocker(striker, blocker)
        if blocker == target:
            self.say("KR6", f"{blocker.name} blocks the strike at itself, and is a blocker.")
        else:
            self.say("K7", f"{blocker.name} blocks, so nothing reaches {target.name}.")
        to_striker, to_blocker = self._fight(striker, blocker, guarding=blocker.guard)
        exhausts = self.rules[keys.BLOCKING_EXHAUSTS]
        if not to_blocker.destroyed:
            spent = "is exhausted by blocking, and stays stationed"
            fate = spent if exhausts else "can block again"
            self.say("KR1", f"{blocker.name} {fate}.", keys.BLOCKING_EXHAUSTS)
        tired = exhausts and not to_blocker.destroyed
        return strike._replace(striker=to_striker, blocker=to_blocker, blocker_exhausted=tired)

    def _raid(self, strike: Strike, striker: Personnel, hack: bool) -> Strike:
        if hack and striker.hack < 1:
            raise Illegal("K14", f"{striker.name} has no HACK; it can only add HEAT.")
        if hack:
            self.say("K14", f"HACK {striker.hack} puts that many counters on, in place of HEAT.")
            return strike._replace(hack=striker.hack)
        atk, each = self.atk(striker), self.rules[keys.HEAT_PER_ATK]
        self.say("K14", f"ATK {atk} × {each} K is {atk * each} K of HEAT.", keys.HEAT_PER_ATK)
        return strike._replace(heat=atk * each)

    def _fight(self, striker: Personnel, foe: Personnel, *, guarding: bool) -> tuple[Hit, Hit]:
        """What the striker takes, and what its foe takes."""
        if striker.amr == guarding:
            if guarding:
                self.say("K10", "The AMR and the GUARD both claim the first hit; neither gets it.")
            self.say("K8", "Both hit at the same moment.")
            to_foe = self._hit("K8", striker, foe)
            return self._hit("K8", foe, striker), to_foe
        rule, first, second = ("K9", foe, striker) if guarding else ("K10", striker, foe)
        how = "as a blocking GUARD" if guarding else "with its AMR"
        self.say(rule, f"{first.name} hits first, {how}.")
        to_second, to_first = self._hit(rule, first, second), Hit()
        if to_second.destroyed:
            self.say("K9" if guarding else "KR4", f"{second.name} falls before it can hit back.")
        else:
            to_first = self._hit(rule, second, first)
        return (to_second, to_first) if guarding else (to_first, to_second)

    def _hit(self, rule: str, source: Personnel, victim: Personnel) -> Hit:
        atk = self.atk(source)
        if victim.armor and atk <= 1:
            self.say("K11", f"{victim.name}'s ARMOR ignores ATK {atk}.")
            return Hit()
        if atk == 0:
            self.say(rule, f"{source.name} has ATK 0 and deals nothing.")
            return Hit()
        if victim.armor:
            self.say("K11", f"ATK {atk} is too much for ARMOR, and lands in full.")
        hp, damage = self.hp(victim), victim.damage + atk
        fate = "destroyed" if damage >= hp else "it survives"
        self.say(rule, f"{source.name} deals {atk} to {victim.name}: {damage} on HP {hp}, {fate}.")
        return Hit(atk, damage >= hp)


def limit_reached(heat: int, hack: int, rules: HouseRules) -> Gauge | None:
    """The limit that a player with this HEAT and these counters has reached, if any (KR12)."""
    if 0 < rules[keys.MELTDOWN_HEAT] <= heat:
        return "heat"
    return "hack" if 0 < rules[keys.HACK_LIMIT] <= hack else None


def raid_heat(raids: int, counters: int) -> int | None:
    """What pending Raids add to a Base Load (K15), or None where that is not printed (KR10)."""
    if raids == 0:
        return 0
    return RAID_HEAT.get(counters) if raids == 1 else None
