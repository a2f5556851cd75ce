"""The scenario for a campaign's next battle, and what keeps that battle true to the roster once begun."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from rearguard.alphastrike import Scenario, Side, Unit
from rearguard.alphastrike.play.arrivals import arrivals
from rearguard.alphastrike.play.fates import side_of
from rearguard.alphastrike.play.refit import Refit
from rearguard.battle import Battle
from rearguard.campaign.matching import match
from rearguard.campaign.roster import Campaign, Veteran
from rearguard.model import Position, trusted
from rearguard.names import numbered
from rearguard.reasons import some


class NextBattle(NamedTuple):
    scenario: Scenario
    notes: tuple[str, ...]


def next_battle(campaign: Campaign, side: str | None = None, onto: Scenario | None = None) -> NextBattle:
    """Returns a scenario of every unit that can fight, or of one side's, with their unrepaired damage.

    `onto` gives the battlefield and any newcomers, and a place to each veteran that it names.
    """
    field = onto or (campaign.reports[-1].setting if campaign.reports else Scenario())
    matched = match(campaign, field)
    side_names = matched.renamed_sides
    units, absent, ids = dict[str, Unit](), list[Veteran](), set(campaign.by_id)
    for listed in field.units:
        unit = trusted(listed, side=listed.side and matched.sides[listed.side])
        veteran = matched.veterans.get(unit.name)
        if not veteran:
            id = unit.id or campaign.new_id(ids, side_of(unit), unit.name)
            units[unit.name] = trusted(unit, id=id)
            ids.add(id)
        elif veteran.can_fight:
            keys = ("name", "side", "at", "facing", "to_edge", "under_bridge", "lance", "pilot")
            given = {key: value for key in keys if (value := getattr(unit, key)) is not None}
            units[unit.name] = trusted(_sent(veteran, side_names), **given)
        else:
            absent.append(veteran)
    placed = {veteran.number for veteran in matched.veterans.values()}
    for veteran in campaign.of_side(side):
        if not veteran.can_fight:
            absent.append(veteran)
        elif veteran.number not in placed:
            unit = _sent(veteran, side_names)
            name = _free_name(veteran, unit, units)
            units[name] = trusted(unit, name=name)
    sides = {matched.sides[name]: one for name, one in field.sides.items()}
    sides |= {unit.side: Side() for unit in units.values() if unit.side and unit.side not in sides}
    side_ids = {side_names.get(own, own): id for own, id in campaign.ledger.side_ids.items()}
    scenario = field.changed(
        title=field.title or f"Battle {len(campaign.reports) + 1}",
        sides={name: trusted(one, id=side_ids.get(name, one.id)) for name, one in sides.items()},
        units=list(units.values()),
    )
    return NextBattle(scenario, tuple(_notes(scenario, absent)))


def _sent(veteran: Veteran, side_names: Mapping[str, str]) -> Unit:
    """Returns the veteran as a unit of a scenario, which may have other names for the sides."""
    side = veteran.unit.side and side_names.get(veteran.side, veteran.side)
    return trusted(veteran.unit, id=veteran.scenario_id, side=side)


def _free_name(veteran: Veteran, unit: Unit, units: Mapping[str, Unit]) -> str:
    namesake = units.get(unit.name)
    if not namesake:
        return unit.name
    return numbered([unit.name if namesake.side == unit.side else veteran.full_name], units, cards=())[0]


def _notes(scenario: Scenario, absent: Sequence[Veteran]) -> Iterator[str]:
    present = {unit.name for unit in scenario.units}
    lost = dict.fromkeys(one.unit.name for one in absent if one.unit.name not in present)
    if lost:
        yield f"Left out, as destroyed or abandoned: {some(list(lost))}."
    if crippled := [unit.name for unit in scenario.units if scenario.must_withdraw(unit, unit.condition)]:
        yield f"Still crippled, and so under Forced Withdrawal from the first turn: {some(crippled)}."


def came_from(campaign: Campaign, scenario: Position) -> bool:
    """Whether `next_battle` wrote this scenario: it has the campaign's ids, or else its title and units."""
    if any(unit.id for unit in scenario.units):
        return any(campaign.made(unit.id) for unit in scenario.units)
    titles = {f"Battle {report.number + 1}" for report in campaign.reports}
    known = {(veteran.unit.name, veteran.unit.side) for veteran in campaign.veterans.values()}
    return scenario.title in titles and all((unit.name, unit.side) in known for unit in scenario.units)


def refit_for(campaign: Campaign, battle: Battle[Any, Any]) -> Refit | None:
    """Returns the event that brings the campaign's next battle up to date with the roster, if it is not."""
    by_name, renamed_sides = _known_by_name(campaign, battle)
    sent: dict[str | None, Unit] = {
        unit.id: unit for unit in (*battle.start.units, *by_name.values()) if unit.id
    }
    for line in battle.log():
        if isinstance(line.event, Refit):
            for unit in line.event.was:
                sent.pop(unit.id, None)
            sent |= {unit.id: unit for unit in line.event.now}
    names_by_id = {side.id: name for name, side in battle.scenario.sides.items()}
    side_names = {own: names_by_id.get(id, own) for own, id in campaign.ledger.side_ids.items()}
    side_names |= renamed_sides
    due = {
        veteran.scenario_id: _sent(veteran, side_names)
        for veteran in campaign.veterans.values()
        if veteran.can_fight
    }
    unchanged = {id for id, unit in due.items() if id in sent and sent[id].hits == unit.hits}
    was = tuple(unit for id, unit in sent.items() if id not in unchanged)
    now = tuple(unit for id, unit in due.items() if id not in unchanged)
    ids = {name: unit.id for name, unit in by_name.items() if unit.id and unit.id not in unchanged}
    return Refit(was=was, now=now, ids=ids) if was or now else None


def _known_by_name(campaign: Campaign, battle: Battle[Any, Any]) -> tuple[dict[str, Unit], dict[str, str]]:
    """Matches a battle that began with no ids, as those of 0.1.0 did.

    It returns each veteran as it came but with its id, by the name that it has now, and the renamed sides.
    """
    if any(unit.id for unit in battle.start.units):
        return {}, {}
    came = {name: arrival.unit for name, arrival in arrivals(battle).items() if arrival.at_start}
    matched = match(campaign, battle.scenario, came)
    veterans = {name: veteran for name, veteran in matched.veterans.items() if name in came}
    units = {name: trusted(came[name], id=veteran.scenario_id) for name, veteran in veterans.items()}
    return units, matched.renamed_sides
