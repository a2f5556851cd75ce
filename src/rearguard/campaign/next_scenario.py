"""Writes the scenario for a campaign's next battle."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rearguard.alphastrike import Scenario, Side, Unit
from rearguard.alphastrike.play.fates import side_of
from rearguard.campaign.matching import match
from rearguard.campaign.roster import Campaign, Veteran
from rearguard.model import trusted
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
            units[unit.name] = trusted(as_unit(veteran, side_names), **given)
        else:
            absent.append(veteran)
    placed = {veteran.number for veteran in matched.veterans.values()}
    for veteran in campaign.of_side(side):
        if not veteran.can_fight:
            absent.append(veteran)
        elif veteran.number not in placed:
            unit = as_unit(veteran, side_names)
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


def as_unit(veteran: Veteran, side_names: Mapping[str, str]) -> Unit:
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
