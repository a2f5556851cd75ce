"""Knows a running battle that a campaign began, and keeps it true to the roster."""

from dataclasses import replace
from typing import Any

from rearguard.alphastrike import Unit
from rearguard.alphastrike.play.arrivals import arrivals
from rearguard.alphastrike.play.refit import Refit
from rearguard.battle import Battle
from rearguard.campaign.matching import match
from rearguard.campaign.next_scenario import as_unit
from rearguard.campaign.roster import Campaign
from rearguard.model import Position, trusted


def came_from(campaign: Campaign, scenario: Position) -> bool:
    """Says whether `next_battle` wrote this scenario, by its ids, or else by its title and units."""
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
        veteran.scenario_id: as_unit(veteran, side_names)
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
    # Such a battle began before any entry could be struck off, so those are in it too.
    as_it_began = replace(campaign, veterans={**campaign.veterans, **campaign.struck_off})
    matched = match(as_it_began, battle.scenario, came)
    veterans = {name: veteran for name, veteran in matched.veterans.items() if name in came}
    units = {name: trusted(came[name], id=veteran.scenario_id) for name, veteran in veterans.items()}
    return units, matched.renamed_sides
