"""The attack dialog: whom to shoot, the number needed, the dice, and then what came of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, cast

from rearguard.alphastrike.card import MINIMAL, damage_label
from rearguard.alphastrike.combat import fire
from rearguard.alphastrike.combat.aim import Gunnery
from rearguard.alphastrike.combat.fire import BAND_NAMES, BandName, Moved
from rearguard.alphastrike.combat.sight import COVERS, Cover, CoverName
from rearguard.alphastrike.odds.shots import percent
from rearguard.alphastrike.odds.targets import Prospect, prospect, rank_targets, targets_of
from rearguard.alphastrike.play.attack import Attack
from rearguard.alphastrike.play.attacking import known_moves, work_out
from rearguard.alphastrike.play.sheet import CardSheet
from rearguard.alphastrike.scenario import Unit
from rearguard.app.alphastrike.attack_choices import ATTACK_KEYS
from rearguard.app.alphastrike.cards import CardBattle, CardView, cards
from rearguard.app.alphastrike.view_state import CardViewState
from rearguard.battle import LogLine

_LINES_SEARCHED = 500
_USUAL_RANGE: BandName = "medium"
_COVER_NAMES = {cover: name for name, cover in COVERS.items()}


class Option(NamedTuple):
    """One thing to tap. `link` is the dialog as it will be afterwards."""

    words: str
    link: str
    chosen: bool


@dataclass(frozen=True)
class Declaration:
    """An attack on one target, ready for the dice."""

    event: Attack
    prospect: Prospect
    rows: dict[str, list[Option]]
    """The choices, under their captions."""
    guessed: bool
    """Some of them are only what is usual, since neither the battle nor the player has said."""


class AttackDialog:
    percent = staticmethod(percent)
    damage_label = staticmethod(damage_label)

    def __init__(self, battle: CardBattle, view_state: CardViewState) -> None:
        self._battle, self._tapped = battle, view_state
        self.sheet = battle.sheets[view_state.attacker or ""]
        self.unit = self.sheet.unit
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
        """The log's line for the attack that it has made this turn."""
        lines = reversed(self._battle.log(_LINES_SEARCHED)) if self.sheet.attacked else ()
        attacks = (
            line for line in lines if isinstance(line.event, Attack) and line.turn == self._battle.turn
        )
        return next((line for line in attacks if cast(Attack, line.event).unit == self.unit.name), None)

    @property
    def struck(self) -> CardView | None:
        """The card of the unit that it has attacked."""
        sheet = self.made and self._battle.sheets.get(cast(Attack, self.made.event).target)
        return cards(self._battle, [sheet])[0] if sheet else None

    @cached_property
    def targets(self) -> list[Unit]:
        return targets_of(self._battle.scenario, self.unit)

    @cached_property
    def ranking(self) -> list[Prospect]:
        moved = {self.unit.name: self._tapped.moved} if self._tapped.moved else {}
        gunnery = Gunnery(self._battle.scenario, self._moves | moved)
        marked = {name: sheet.marked for name, sheet in self._battle.sheets.items() if sheet.marked}
        return rank_targets(gunnery, self.unit, self.targets, self._band or _USUAL_RANGE, marked)

    @property
    def ranges(self) -> list[Option]:
        """The ranges at which to compare the targets that cannot be measured, if there are any."""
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
        tapped = self._tapped
        if not (target := next((one for one in self.targets if one.name == tapped.target), None)):
            return None
        physical = tapped.reach == "physical" and bool(fire.physical_damage(self.unit))
        event = Attack(
            unit=self.unit.name,
            target=target.name,
            range=0 if physical else self._band or (None if self._measured(target) else _USUAL_RANGE),
            sight=tapped.sight,
            rear=tapped.rear,
            moved=tapped.moved,
            target_moved=tapped.target_moved,
            physical=physical,
            die=tapped.die,
            turn=self._battle.turn,
        )
        gunnery, aim = work_out(self._battle.state, event)
        band = fire.band_at(aim.inches)
        most_overheat = 0 if physical or band is None else fire.most_overheat(self.unit, band)
        if overheat := min(tapped.overheat or 0, most_overheat):
            event = event.changed(overheat=overheat)
            gunnery, aim = work_out(self._battle.state, event)

        reach = "physical" if physical else None if band is None else BAND_NAMES[band]
        target_sheet = self._battle.sheets[target.name]
        rows = {
            "Range": self._reaches(reach),
            "Attacker moved": self._paces("moved", self.sheet, gunnery.combatant(self.unit).moved),
            "Target moved": self._paces("target_moved", target_sheet, gunnery.combatant(target).moved),
            "Target is": self._covers(aim.sight.cover, aim.rear, target),
        }
        if most_overheat:
            rows["Overheat"] = [
                Option(f"+{more}" if more else "No", self.link(overheat=more), more == overheat)
                for more in range(most_overheat + 1)
            ]
        if aim.shot and aim.shot.damage == MINIMAL:
            faces = {"Roll": None, **{str(face): face for face in range(1, 7)}}
            rows["Your 1D6 for 0*"] = [
                Option(words, self.link(die=face), face == tapped.die) for words, face in faces.items()
            ]
        said = ((self.unit, tapped.moved), (target, tapped.target_moved))
        guessed = any(not (how or unit.name in self._moves) for unit, how in said)
        return Declaration(
            event.changed(needs=aim.shot.needs) if aim.shot else event,
            prospect(self._battle.scenario, target, aim, target_sheet.marked),
            rows,
            guessed or not (self._measured(target) or tapped.reach),
        )

    def _reaches(self, chosen: str | None) -> list[Option]:
        reaches = [*(["physical"] if fire.physical_damage(self.unit) else []), *BAND_NAMES]
        return [Option(reach.title(), self.link(reach=reach), reach == chosen) for reach in reaches]

    def _paces(self, key: str, sheet: CardSheet, chosen: Moved) -> list[Option]:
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
