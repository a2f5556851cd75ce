"""Works out which of a campaign's sides and units are in a scenario: by their ids, and then by name."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from rearguard.alphastrike import Scenario, Unit
from rearguard.alphastrike.play.fates import side_of
from rearguard.campaign.roster import Campaign, Veteran
from rearguard.errors import InputError, quoted
from rearguard.model import trusted

_Namesakes = Mapping[str, Sequence[Veteran]]

# These are the ways in which two units of one name, letter case aside, are the same. The surest comes first.
_LIKENESSES: tuple[Callable[[Unit, Unit], bool], ...] = (
    lambda one, other: (one.name, one.side) == (other.name, other.side),
    lambda one, other: side_of(one).casefold() == side_of(other).casefold(),
    lambda one, other: not (one.side and other.side),
)


class Match(NamedTuple):
    veterans: Mapping[str, Veteran]
    """The campaign knows these of the scenario's units, which are keyed by their names in the scenario."""
    sides: Mapping[str, str]
    """This gives what the campaign calls each of the scenario's sides from now on."""
    renamed_sides: dict[str, str]
    """This gives the new name for each of the campaign's sides that the scenario has renamed."""


def match(campaign: Campaign, scenario: Scenario, at_start: Mapping[str, Unit] = {}) -> Match:
    """`at_start` holds a running battle's units as it began, each under the name that it has now."""
    known: dict[str, Veteran] = {}
    _match_by_id(campaign, scenario.units, known)
    # Units that are known by their ids, or by what they were called at the start, show whose side is whose.
    witnesses, match_by_name = dict(known), partial(_match_by_name, campaign, _by_name(campaign))
    match_by_name({name: unit for name, unit in at_start.items() if unit.side}, witnesses)
    spelled, renamed = _match_sides(campaign, scenario, witnesses)
    old_names = spelled | {new: old for old, new in renamed.items()}
    units = {
        unit.name: trusted(unit, side=old_names.get(unit.side, unit.side)) if unit.side else unit
        for unit in scenario.units
    }
    match_by_name(units, known)
    match_by_name(at_start, known)
    return Match(known, spelled, renamed)


def _match_by_id(campaign: Campaign, units: Sequence[Unit], known: dict[str, Veteran]) -> None:
    taken = set[int]()
    # Two entries that have been merged may both be in the scenario, and only one of them can be the veteran.
    for unit in units:
        veteran = campaign.by_id.get(unit.id or "")
        if veteran and veteran.number not in taken:
            known[unit.name] = veteran
            taken.add(veteran.number)


def _by_name(campaign: Campaign) -> _Namesakes:
    """Returns the veterans that each name may mean, letter case aside. One that can fight comes first."""
    by_name = defaultdict[str, list[Veteran]](list)
    for veteran in sorted(campaign.veterans.values(), key=lambda one: (not one.can_fight, -one.number)):
        for name in (veteran.unit.name, veteran.full_name):
            by_name[name.casefold()].append(veteran)
    return by_name


def _match_by_name(
    campaign: Campaign, by_name: _Namesakes, units: Mapping[str, Unit], known: dict[str, Veteran]
) -> None:
    """Adds to `known` the veteran that each of the other `units` is."""
    taken = {veteran.number for veteran in known.values()}
    for alike in _LIKENESSES:
        for name, unit in units.items():
            for veteran in by_name.get(unit.name.casefold(), ()):
                free = name not in known and veteran.number not in taken
                if free and alike(unit, veteran.unit) and not _told_apart(campaign, unit, veteran):
                    known[name] = veteran
                    taken.add(veteran.number)


def _told_apart(campaign: Campaign, unit: Unit, veteran: Veteran) -> bool:
    """Says whether the unit's id shows that it is not this namesake."""
    if not unit.id:
        return False
    return not veteran.can_fight or (veteran.unit.id is not None and not campaign.made(unit.id))


def _match_sides(
    campaign: Campaign, scenario: Scenario, witnesses: Mapping[str, Veteran]
) -> tuple[dict[str, str], dict[str, str]]:
    """Returns the campaign's spelling of the sides that keep their names, and the sides that are renamed."""
    ours = list(campaign.ledger.side_ids)
    theirs = list(dict.fromkeys([*scenario.sides, *(unit.side for unit in scenario.units if unit.side)]))
    by_id = {id: side for side, id in campaign.ledger.side_ids.items()}
    by_name = {old.casefold(): side for old, side in campaign.former_sides.items()}
    by_name |= {side.casefold(): side for side in ours} | {side: side for side in ours}
    sides_before = defaultdict[str, set[str]](set)
    for unit in scenario.units:
        if unit.side and unit.name in witnesses:
            sides_before[unit.side].add(witnesses[unit.name].side)

    def with_its_id(side: str) -> str | None:
        return by_id.get(scenario.sides[side].id or "") if side in scenario.sides else None

    def with_its_name(side: str) -> str | None:
        return by_name.get(side) or by_name.get(side.casefold())

    def with_its_units(side: str) -> str | None:
        return next(iter(sides_before[side])) if len(sides_before[side]) == 1 else None

    found, spelled, renamed = set[str](), dict[str, str](), dict[str, str]()
    for find in (with_its_id, with_its_name, with_its_units):
        for side in theirs:
            if side in spelled or not (own := find(side)) or own in found:
                continue
            found.add(own)
            spelled[side] = own if find is with_its_name else side
            if spelled[side] != own:
                renamed[own] = side
    for old, new in renamed.items():
        if new in ours and new not in renamed:
            raise InputError(
                f"{old} is called {quoted(new)} in this battle, and the campaign has another side of that"
                " name. Give it a name of its own."
            )
    return {side: spelled.get(side, side) for side in theirs}, renamed
