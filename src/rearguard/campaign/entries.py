"""Decides whether each unit of a finished battle is a veteran, a newcomer, or a loss that is still listed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from rearguard.alphastrike import Unit
from rearguard.alphastrike.play.fates import Ending, Result, lasting, side_of
from rearguard.campaign.matching import Match, match
from rearguard.campaign.roster import Campaign, Veteran
from rearguard.model import trusted
from rearguard.reasons import some


class Entry(NamedTuple):
    """This is one unit of the battle, as the campaign takes it."""

    result: Result
    """Its unit has the side and the pilot that the campaign knows."""
    earlier: Veteran | None
    """The campaign has this unit of the same id or name."""
    same: Veteran | None
    """This is `earlier` if the unit is that very one, and None if it is new."""
    fought: bool
    """It is False for a wreck or a lost unit that is merely still listed."""


def entries_of(campaign: Campaign, ending: Ending) -> tuple[Match, list[Entry]]:
    """Returns how the battle matches the campaign, and an entry for each of its results."""
    at_start = {
        result.unit.name: result.arrival.unit
        for result in ending.results
        if result.arrival and result.arrival.at_start
    }
    matched = match(campaign, ending.scenario, at_start)
    # A scenario that the campaign wrote lists no losses, so a namesake in it is a replacement.
    written_by_campaign = any(campaign.made(unit.id) for unit in ending.scenario.units)
    return matched, [_entry(result, matched, written_by_campaign) for result in ending.results]


def _entry(result: Result, matched: Match, written_by_campaign: bool) -> Entry:
    unit, earlier = result.unit, matched.veterans.get(result.unit.name)
    came = result.arrival.unit if result.arrival else unit
    same, fought = earlier, True
    if earlier and not earlier.can_fight:
        by_id = unit.id in earlier.ids
        unchanged = earlier.unit.hits == unit.hits == lasting(came).hits
        if unchanged and (by_id or not written_by_campaign):
            fought = False
        elif earlier.lost or not by_id:
            same = None
    if unit.side:
        unit = trusted(unit, side=matched.sides[unit.side])
    elif earlier and earlier.unit.side:
        unit = trusted(unit, side=matched.renamed_sides.get(earlier.side, earlier.side))
    if same:
        # A list that does not give a pilot or a lance changes neither. The players can clear one in a battle.
        unsaid = [key for key in ("pilot", "lance") if not (getattr(unit, key) or getattr(came, key))]
        unit = trusted(unit, **{key: getattr(same.unit, key) for key in unsaid})
    return Entry(replace(result, unit=unit), earlier, same, fought)


def surprises(campaign: Campaign, matched: Match, entries: Sequence[Entry]) -> Iterator[str]:
    """Yields a note on each thing that the players may not have meant."""
    for old, new in matched.renamed_sides.items():
        yield f"The side {old} is now called {new}."
    sides = dict.fromkeys(side_of(entry.result.unit) for entry in entries)
    known = {*campaign.ledger.side_ids, *matched.renamed_sides.values()}
    if campaign.steps and (new_sides := [side for side in sides if side not in known]):
        yield f"New to this campaign: the side {some(new_sides)}."
    names: dict[str, list[str]] = {}
    for entry in entries:
        for remark, name in _remarks(entry):
            names.setdefault(remark, []).append(name)
    for remark, about in names.items():
        yield f"{remark}: {some(about)}."


def _remarks(entry: Entry) -> Iterator[tuple[str, str]]:
    unit, earlier = entry.result.unit, entry.earlier
    if not earlier:
        return
    if not entry.fought:
        yield "Passed over, as lost or wrecked before and listed with the same hits", unit.name
    elif not entry.same:
        why = "was lost before" if earlier.lost else "is a wreck that awaits repair"
        yield f"Taken as new, since a unit of the same name {why}", unit.name
    else:
        if unit.name.casefold() != earlier.unit.name.casefold():
            yield "Renamed", f"{earlier.unit.name} to {unit.name}"
        if _has_less_damage(unit, earlier):
            yield "Less damaged than after the last battle, with no repair recorded", unit.name


def _has_less_damage(unit: Unit, earlier: Veteran) -> bool:
    def criticals(of: Unit) -> Counter[str]:
        return Counter(hit for hit in of.hits if isinstance(hit, str))

    now = unit.condition
    fewer_points = now.armor > earlier.armor or now.structure > earlier.structure
    return bool(earlier.unit.hits) and (fewer_points or not criticals(earlier.unit) <= criticals(unit))
