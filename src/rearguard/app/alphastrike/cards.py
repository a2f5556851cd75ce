"""Alpha Strike cards as the page shows them: with what has been marked this turn already on them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rearguard import alphastrike, api
from rearguard.alphastrike.combat.rolls import modifier
from rearguard.alphastrike.hits import Critical, criticals_for, heated_move, heated_tmm
from rearguard.alphastrike.play.attack import Attack
from rearguard.alphastrike.play.sheet import CardSheet
from rearguard.battle import Battle, LogLine
from rearguard.model import trusted

CardBattle = Battle[alphastrike.Scenario, CardSheet]

_LINES_SEARCHED = 500


@dataclass(frozen=True)
class CardView:
    sheet: CardSheet
    status: str
    crippled: bool
    """As it counts now, like `status`."""
    ahead: alphastrike.Ruling
    """As it will stand after the End Phase."""
    marks: Sequence[LogLine]
    """What was marked on it this turn."""

    @property
    def unit(self) -> alphastrike.Unit:
        return self.sheet.unit

    @property
    def in_play(self) -> bool:
        return self.status not in ("destroyed", "withdrawn")

    @property
    def last_hit(self) -> LogLine | None:
        """The last attack that has hurt it this turn."""
        for line in reversed(self.marks):
            if getattr(line.entry.outcome, "damage", 0) or getattr(line.event, "plain", False):
                return line
        return None

    @property
    def criticals(self) -> dict[Critical, int]:
        """Each hit that it can take, and how many it has."""
        hits = (*self.unit.hits, *self.sheet.marked)
        return {hit: hits.count(hit) for hit in criticals_for(self.unit)}

    @property
    def heated(self) -> tuple[float, int]:
        """Its Move and TMM at the heat that is marked."""
        now, heat = self.ahead.current, self.sheet.coming_heat
        return heated_move(self.unit, now, heat), heated_tmm(now, heat)

    @property
    def roll_modifier(self) -> int:
        return modifier(self.unit, self.sheet.due[0].kind)


def without_routes(battle: CardBattle, units: Iterable[alphastrike.Unit]) -> list[alphastrike.Ruling]:
    """Rulings on these units as if they stood nowhere, which takes no planning."""
    scenario = battle.scenario
    lifted = [
        unit if unit.at is None or scenario.at_home(unit, unit.at) else trusted(unit, at=None)
        for unit in units
    ]
    return list(api.rule(trusted(scenario, units=tuple(lifted))))


def cards(battle: CardBattle, sheets: Sequence[CardSheet]) -> list[CardView]:
    marks = defaultdict(list)
    for line in battle.log(_LINES_SEARCHED):
        if line.turn == battle.turn and line.event.kind in ("damage", "roll", "critical"):
            marks[getattr(line.event, "unit", None)].append(line)
        elif line.turn == battle.turn and isinstance(line.event, Attack):
            marks[line.event.target].append(line)
    now = without_routes(battle, (sheet.unit for sheet in sheets))
    hit = [trusted(sheet.unit, hits=(*sheet.unit.hits, *sheet.marked)) for sheet in sheets if sheet.marked]
    ahead = {ruling.unit: ruling for ruling in without_routes(battle, hit)}
    return [
        CardView(
            sheet, ruling.status, bool(ruling.crippled_by), ahead.get(ruling.unit, ruling), marks[ruling.unit]
        )
        for sheet, ruling in zip(sheets, now, strict=True)
    ]
