"""Works out the attack dialog: whom to shoot, the number needed, the dice, and then what came of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, cast

from rearguard.alphastrike.card import MINIMAL, damage_label
from rearguard.alphastrike.combat import fire
from rearguard.alphastrike.combat.aim import Gunnery
from rearguard.alphastrike.combat.fire import BAND_NAMES, BandName, Moved
from rearguard.alphastrike.combat.sight import COVERS, Cover, CoverName
from rearguard.alphastrike.play.attack import Attack
from rearguard.alphastrike.play.attacking import known_moves, work_out
from rearguard.alphastrike.play.sheet import CardSheet
from rearguard.alphastrike.scenario import Unit
from rearguard.app.alphastrike.attack_choices import ATTACK_KEYS
from rearguard.app.alphastrike.cards import CardBattle, CardView, cards, lines_this_turn
from rearguard.app.alphastrike.view_state import CardViewState
from rearguard.battle import LogLine

# The odds need numpy, which is imported only once a dialog opens, so that the cards open quickly.
if TYPE_CHECKING:
    from rearguard.alphastrike.odds.targets import Prospect

_USUAL_RANGE: BandName = "medium"
_COVER_NAMES = {cover: name for name, cover in COVERS.items()}


class Option(NamedTuple):
    """This is one thing to tap. `link` is the dialog as it will be afterwards."""

    words: str
    link: str
    chosen: bool


@dataclass(frozen=True)
class Declaration:
    """This is an attack on one target, ready for the dice."""

    event: Attack
    prospect: "Prospect"
    rows: dict[str, list[Option]]
    """Holds the choices, under their captions."""
    guessed: bool
    """Some of them are only what is usual, since neither the battle nor the player has said."""


class AttackDialog:
    """Works out what the dialog shows for the attacker that the view state names."""

    damage_label = staticmethod(damage_label)

    def __init__(self, battle: CardBattle, view_state: CardViewState) -> None:
        from rearguard.alphastrike.odds import percent
        from rearguard.alphastrike.odds.targets import targets_of

        self._battle, self._tapped, self.percent = battle, view_state, percent
        self.sheet = battle.sheets[view_state.attacker or ""]
        self.unit = self.sheet.unit
        self.targets = targets_of(battle.scenario, self.unit)
        self._moves = known_moves(battle.state)

    def link(self, **changes: object) -> str:
        kept = {key: getattr(self._tapped, key) for key in ATTACK_KEYS}
        return self._tapped.link(dialog="attack", **(kept | changes))

    @property
    def back_to_targets(self) -> str:
        """Only how the attacker moved holds for another target."""
        return self._tapped.link(dialog="attack", attacker=self.unit.name, moved=self._tapped.moved)

    @cached_property
    def made(self) -> LogLine | None:
        """Finds the log's line for the attack that it has made this turn."""
        for line in reversed(lines_this_turn(self._battle)):
            if isinstance(line.event, Attack) and line.event.unit == self.unit.name:
                return line
        return None

    @property
    def struck(self) -> CardView | None:
        """Gives the card of the unit that it has attacked."""
        sheet = self.made and self._battle.sheets.get(cast(Attack, self.made.event).target)
        return cards(self._battle, [sheet])[0] if sheet else None

    @cached_property
    def ranking(self) -> list["Prospect"]:
        from rearguard.alphastrike.odds.targets import rank_targets

        moved = {self.unit.name: self._tapped.moved} if self._tapped.moved else {}
        gunnery = Gunnery(self._battle.scenario, self._moves | moved)
        marked = {name: sheet.marked for name, sheet in self._battle.sheets.items() if sheet.marked}
        return rank_targets(gunnery, self.unit, self.targets, self._band or _USUAL_RANGE, marked)

    @property
    def ranges(self) -> list[Option]:
        """Gives the ranges at which to compare the targets that cannot be measured, if there are any."""
        if all(self._measured(found.target) for found in self.ranking):
            return []
        chosen = self._band or _USUAL_RANGE
        return [Option(band.title(), self.link(reach=band), band == chosen) for band in BAND_NAMES]

    def aim_at(self, target: Unit) -> str:
        return self.link(target=target.name, reach=None if self._measured(target) else self._band)

    @property
    def _band(self) -> BandName | None:
        return None if self._tapped.reach == "physical" else self._tapped.reach

    def _measured(self, target: Unit) -> bool:
        return self.unit.at is not None and target.at is not None

    @cached_property
    def declaration(self) -> Declaration | None:
        """It is None until a target that is still in the battle has been tapped."""
        from rearguard.alphastrike.odds.targets import prospect

        tapped = self._tapped
        wanted = (tapped.target or "").casefold()
        alike = [one for one in self.targets if one.name.casefold() == wanted]
        if not (target := min(alike, key=lambda one: one.name != tapped.target, default=None)):
            return None
        event = self._event(target)
        gunnery, aim = work_out(self._battle.state, event)
        band = fire.band_at(aim.inches)
        most_overheat = 0 if event.physical or band is None else fire.most_overheat(self.unit, band)
        if overheat := min(tapped.overheat or 0, most_overheat):
            event = event.changed(overheat=overheat)
            gunnery, aim = work_out(self._battle.state, event)

        reach = None if band is None else BAND_NAMES[band]
        sheet = self._battle.sheets[target.name]
        rows = {
            "Range": self._reaches("physical" if event.physical else reach),
            "Attacker moved": self._movements("moved", self.sheet, gunnery.combatant(self.unit).moved),
            "Target moved": self._movements("target_moved", sheet, gunnery.combatant(target).moved),
            "Target is": self._covers(aim.sight.cover, aim.rear, target),
        }
        if most_overheat:
            rows["Overheat"] = self._overheats(most_overheat, overheat)
        if aim.shot and aim.shot.damage == MINIMAL:
            rows["Your 1D6 for 0*"] = self._die_faces()
        if aim.shot:
            event = event.changed(needs=aim.shot.needs)
        found = prospect(self._battle.scenario, target, aim, sheet.marked)
        return Declaration(event, found, rows, self._is_guessing(target))

    def _event(self, target: Unit) -> Attack:
        """Returns the attack as tapped, before any overheat. To tap Physical says that it is in reach."""
        tapped = self._tapped
        physical = tapped.reach == "physical" and bool(fire.physical_damage(self.unit))
        band = self._band or (None if self._measured(target) else _USUAL_RANGE)
        return Attack(
            unit=self.unit.name,
            target=target.name,
            range=0 if physical else band,
            sight=tapped.sight,
            rear=tapped.rear,
            moved=tapped.moved,
            target_moved=tapped.target_moved,
            physical=physical,
            die=tapped.die,
            turn=self._battle.turn,
        )

    def _is_guessing(self, target: Unit) -> bool:
        tapped = self._tapped
        knows_range = tapped.reach or self._measured(target)
        knows_own_move = tapped.moved or self.unit.name in self._moves
        knows_target_move = tapped.target_moved or target.name in self._moves
        return not (knows_range and knows_own_move and knows_target_move)

    def _overheats(self, most: int, chosen: int) -> list[Option]:
        return [
            Option(f"+{more}" if more else "No", self.link(overheat=more), more == chosen)
            for more in range(most + 1)
        ]

    def _die_faces(self) -> list[Option]:
        faces = {"Roll for me": None, "1 to 3": 3, "4 to 6": 4}
        return [Option(words, self.link(die=face), face == self._tapped.die) for words, face in faces.items()]

    def _reaches(self, chosen: str | None) -> list[Option]:
        reaches = [*(["physical"] if fire.physical_damage(self.unit) else []), *BAND_NAMES]
        return [Option(reach.title(), self.link(reach=reach), reach == chosen) for reach in reaches]

    def _movements(self, key: str, sheet: CardSheet, chosen: Moved) -> list[Option]:
        paces: dict[Moved, str] = {"stood": "No", "minimum": 'Up to 2"', "ground": "Yes"}
        if sheet.now.jump:
            paces["jump"] = "Jumped"
        if chosen == "sprint":
            paces["sprint"] = "Sprinted"
        return [Option(words, self.link(**{key: pace}), pace == chosen) for pace, words in paces.items()]

    def _covers(self, cover: Cover, rear: bool, target: Unit) -> list[Option]:
        """Each is a switch. To tap woods or cover also says that the target is in sight."""
        seen = cover & ~Cover.BLOCKED

        def switch(words: str, flag: Cover) -> Option:
            name: CoverName = _COVER_NAMES[seen ^ flag]
            return Option(words, self.link(sight=name), bool(seen & flag))

        options = [switch("In woods", Cover.WOODS), switch("In cover", Cover.PARTIAL)]
        if target.family != "infantry":
            options.append(Option("Facing away", self.link(rear=not rear), rear))
        return options
