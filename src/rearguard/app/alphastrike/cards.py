"""Works out Alpha Strike cards as the page shows them, with this turn's marks already on them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from rearguard import alphastrike
from rearguard.alphastrike.card import Rate
from rearguard.alphastrike.combat.rolls import modifier
from rearguard.alphastrike.game import GAME
from rearguard.alphastrike.hits import SHUTDOWN, Critical, criticals_for, heated_move, heated_tmm
from rearguard.alphastrike.play import events
from rearguard.alphastrike.play.attack import Attack
from rearguard.alphastrike.play.sheet import CardSheet
from rearguard.app.alphastrike.rulings import statuses, way_home, without_routes
from rearguard.app.memo import Memo
from rearguard.battle import Battle, LogLine

CardBattle = Battle[alphastrike.Scenario, CardSheet]

_LINES_SEARCHED = 500


@dataclass(frozen=True)
class CardView:
    sheet: CardSheet
    ruling: alphastrike.Ruling
    """This is how it counts now."""
    ahead: alphastrike.Ruling
    """This is how it will stand after the End Phase."""
    marks: Sequence[LogLine]
    """These were marked on it this turn."""

    @property
    def status(self) -> str:
        return self.ruling.status

    @property
    def crippled(self) -> bool:
        return bool(self.ruling.crippled_by)

    @property
    def unit(self) -> alphastrike.Unit:
        return self.sheet.unit

    @property
    def in_play(self) -> bool:
        return self.status not in ("destroyed", "withdrawn")

    @property
    def last_hit(self) -> LogLine | None:
        """Finds the last attack that has hurt it this turn."""
        for line in reversed(self.marks):
            outcome = line.entry.outcome
            is_plain_damage = isinstance(line.event, events.Damage) and line.event.plain
            if is_plain_damage or (isinstance(outcome, events.CardOutcome) and outcome.damage):
                return line
        return None

    @property
    def criticals(self) -> dict[Critical, int]:
        """Gives each hit that it can take, and how many it has."""
        hits = self.sheet.with_marks.hits
        return {hit: hits.count(hit) for hit in criticals_for(self.unit)}

    @property
    def heat(self) -> int:
        """Gives the heat to show. A shutdown shows for the whole of the turn that it takes from the unit."""
        unmarked_shutdown = self.unit.heat == SHUTDOWN and self.sheet.heat is None
        return SHUTDOWN if unmarked_shutdown else self.sheet.coming_heat

    @property
    def move(self) -> str:
        """Gives its Move at the heat that is shown, written as on a card."""
        now = self.ahead.current
        if self.sheet.out_of_action or self.heat == SHUTDOWN:
            return "0"
        first, *others = now.rates
        ground = heated_move(self.unit, now, self.heat)
        if ground == first.inches:
            return "/".join(map(str, now.rates))
        if first.letter == "j":
            return f"{Rate(ground, '')}/{first}"
        return "/".join(map(str, (Rate(ground, first.letter), *others)))

    @property
    def tmm(self) -> int:
        """A unit that is shut down or stunned is an immobile target."""
        return -4 if self.sheet.out_of_action else heated_tmm(self.ahead.current, self.heat)

    @property
    def roll_modifier(self) -> int:
        return modifier(self.unit, self.sheet.due[0].kind)


def lines_this_turn(battle: CardBattle) -> list[LogLine]:
    return [line for line in battle.log(_LINES_SEARCHED) if line.turn == battle.turn]


def cards(battle: CardBattle, sheets: Sequence[CardSheet], memo: Memo | None = None) -> list[CardView]:
    """Returns each sheet's card. With a `memo` it knows if it is cut off, and with no map its way home."""
    marks = defaultdict(list)
    for line in lines_this_turn(battle):
        if isinstance(line.event, events.Damage | events.Roll | events.Critical):
            marks[line.event.unit].append(line)
        elif isinstance(line.event, Attack):
            marks[line.event.target].append(line)
    scenario = GAME.own(memo.scenario) if memo else battle.scenario
    units = [sheet.unit for sheet in sheets]
    now = statuses(memo, units) if memo else without_routes(scenario, units)
    hit = [sheet.with_marks for sheet in sheets if sheet.marked]
    ahead = {ruling.unit: ruling for ruling in without_routes(scenario, hit)}
    views = []
    for sheet, ruling in zip(sheets, now, strict=True):
        unit = sheet.unit
        if memo and ruling.status == "withdrawing" and unit.at is None and unit.to_edge is not None:
            ruling = way_home(memo, sheet)
        views.append(CardView(sheet, ruling, ahead.get(unit.name, ruling), marks[unit.name]))
    return views
