"""Works out the step that takes a finished battle into a campaign."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple

from rearguard.alphastrike import Scenario, Unit
from rearguard.alphastrike.play.fates import Ending, Result, side_of, victory
from rearguard.alphastrike.play.repairs import Profile, grade_of
from rearguard.campaign.entries import entries_of, surprises
from rearguard.campaign.matching import Match
from rearguard.campaign.roster import Campaign, Ledger, Report, Step, Veteran, require_points
from rearguard.campaign.words import support_points
from rearguard.errors import InputError, quoted
from rearguard.game.dice import Dice, throw, who_rolls
from rearguard.model import trusted
from rearguard.reasons import some

# Stored digests were made without these keys of a unit, and a battle is the same however it is labelled.
_NOT_IN_A_DIGEST = {"id", "mul_id", "lance", "pilot", "withdrawn", "bailed_out", "under_bridge"}


class AlreadyRecorded(InputError):
    """The campaign has this battle already."""


class _Salvage(NamedTuple):
    salvaged: bool = False
    roll: int | None = None
    text: str = ""


def record(
    campaign: Campaign,
    ending: Ending,
    *,
    profile: Profile | None = None,
    purse: float | None = None,
    salvage: Mapping[str, int] = {},
    dice: Dice | None = None,
    again: bool = False,
) -> Step:
    """Returns the step that records the battle.

    `salvage` holds the 2D6 that the players threw for their wrecks, and `dice` rolls for the others.
    `profile` holds from this battle on. `purse` is what each side that has none starts with.
    """
    marks = _marks(ending)
    for earlier in () if again else campaign.reports:
        if set(marks) & set(earlier.marks):
            raise AlreadyRecorded(f"This battle is already recorded, as {earlier.name}.")
    prices = profile or campaign.ledger.profile
    thrown = _thrown(ending, prices, salvage)
    matched, entries = entries_of(campaign, ending)
    holder = ending.victory.held_by and matched.sides.get(ending.victory.held_by, ending.victory.held_by)
    numbers, ids, veterans = count(campaign.last_number + 1), set(campaign.by_id), []
    for entry, fought_as in zip(entries, ending.results, strict=True):
        unit = entry.result.unit
        if entry.same and not entry.fought:
            text = f"It was {entry.same.fate} before this battle, and is still listed."
            veterans.append(trusted(entry.same, unit=trusted(entry.same.unit, side=unit.side), text=text))
            continue
        holds = side_of(fought_as.unit) == ending.victory.held_by
        wreck = _salvage(entry.result, prices, holds, thrown.get(unit.name), dice)
        veteran = entry.same or _recruit(campaign, unit, next(numbers), ids)
        veterans.append(_after_battle(campaign, veteran, entry.result, prices, wreck))
        ids.add(veteran.id)
    ledger, notes = _ledger(campaign, _with_sides(campaign, ending, matched, veterans), profile, purse)
    notes += surprises(campaign, matched, entries)
    if unpriced := [one.unit.name for one in veterans if one.needs_repair and one.repair_cost is None]:
        notes.append(f"With no {prices.per} on the card, there is no repair cost for {some(unpriced)}.")
    report = Report(
        number=len(campaign.reports) + 1,
        title=ending.scenario.title,
        victory=victory(ending.scenario, [entry.result for entry in entries if entry.fought], holder),
        setting=_setting(ending.scenario, matched),
        marks=marks,
        revision=ending.revision if ending.battle_id else None,
    )
    return Step(
        number=campaign.steps + 1,
        kind="battle",
        text=report.name,
        notes=(*ending.notes, *notes),
        ledger=ledger,
        report=report,
        veterans=tuple(veterans),
        renamed_sides=matched.renamed_sides,
    )


def _marks(ending: Ending) -> tuple[str, ...]:
    """Returns a digest of the final position, and the id of a running battle, which may yet go on."""
    position = ending.scenario.written()
    position.pop("turn", None)
    for side in position.get("sides", {}).values():
        side.pop("id", None)
    position["units"] = [
        {key: value for key, value in unit.items() if key not in _NOT_IN_A_DIGEST}
        for unit in sorted(position["units"], key=lambda unit: unit["name"])
    ]
    digest = hashlib.sha256(json.dumps(position, sort_keys=True).encode()).hexdigest()
    return (digest, ending.battle_id) if ending.battle_id else (digest,)


def _setting(scenario: Scenario, matched: Match) -> Scenario:
    sides = {matched.sides[name]: side for name, side in scenario.sides.items()}
    return trusted(scenario, title=None, turn=1, table=None, map=None, units=(), sides=sides)


def _recruit(campaign: Campaign, unit: Unit, number: int, ids: set[str]) -> Veteran:
    """Returns a unit that is new to the campaign, as it is before its first battle."""
    offered = unit.id if campaign.made(unit.id) and unit.id not in ids else None
    return Veteran(
        number=number,
        id=offered or campaign.new_id(ids, side_of(unit), unit.name),
        unit=trusted(unit, id=None),
        fate="ready",
        armor=unit.armor,
        structure=unit.structure,
        battles=0,
        last_battle=0,
        text="It has joined.",
    )


def _after_battle(
    campaign: Campaign, veteran: Veteran, result: Result, profile: Profile, wreck: _Salvage
) -> Veteran:
    unit, now = result.unit, result.unit.condition
    grade = grade_of(unit, result.fate == "destroyed", result.crippled)
    after = trusted(
        veteran,
        unit=trusted(unit, id=unit.id if unit.id and not campaign.made(unit.id) else veteran.unit.id),
        fate=result.fate,
        armor=now.armor,
        structure=now.structure,
        grade=grade,
        repair_cost=None,
        salvaged=wreck.salvaged,
        salvage_roll=wreck.roll,
        battles=veteran.battles + 1,
        last_battle=len(campaign.reports) + 1,
        text=f"{result.reason.text} {wreck.text}".rstrip(),
    )
    return after if after.lost else trusted(after, repair_cost=profile.price(unit, grade))


def _with_sides(campaign: Campaign, ending: Ending, matched: Match, veterans: Sequence[Veteran]) -> Ledger:
    """Returns the ledger with its sides under their new names, and with an id for each new side."""
    ledger, renamed = campaign.ledger, matched.renamed_sides
    purses = {renamed.get(side, side): points for side, points in ledger.purses.items()}
    ids = {renamed.get(side, side): id for side, id in ledger.side_ids.items()}
    given = {matched.sides[name]: side.id for name, side in ending.scenario.sides.items()}
    for side in dict.fromkeys(veteran.side for veteran in veterans):
        if (id := given.get(side)) and id not in ids.values():
            ids[side] = id
        elif side not in ids:
            ids[side] = campaign.new_id(ids.values(), side)
    return trusted(ledger, purses=purses, side_ids=ids)


def _ledger(
    campaign: Campaign, ledger: Ledger, profile: Profile | None, purse: float | None
) -> tuple[Ledger, list[str]]:
    """Returns the ledger with any new profile, and with a purse for each side that is due one."""
    notes = []
    if profile and profile != ledger.profile:
        ledger = ledger.changed(profile=profile)
        if campaign.steps:
            notes.append(f"From this battle on the profile is {profile.name}. Earlier prices stand.")
    if purse is not None:
        require_points(purse)
        ledger = ledger.changed(opening_purse=purse)
    if ledger.opening_purse is None:
        return ledger, notes
    new = [side for side in ledger.side_ids if side not in ledger.purses]
    if purse is not None and not new:
        notes.append(f"Every side has a purse already, so none was given {support_points(purse)}.")
    return ledger.changed(purses=ledger.purses | dict.fromkeys(new, ledger.opening_purse)), notes


def _thrown(ending: Ending, profile: Profile, salvage: Mapping[str, int]) -> dict[str, int]:
    thrown = {}
    for name, total in salvage.items():
        unit = ending.scenario.unit(name)
        if not (unit.condition.destroyed and unit.type in profile.salvage_on):
            raise InputError(f"No salvage roll is due for {unit.name}.")
        if not 2 <= total <= 12:
            raise InputError(f"The salvage roll for {unit.name} is from 2 to 12, not {quoted(total)}.")
        thrown[unit.name] = total
    return thrown


def _salvage(
    result: Result, profile: Profile, holds: bool, thrown: int | None, dice: Dice | None
) -> _Salvage:
    """Decides whether a wreck is salvaged. `thrown` is the players' own roll."""
    if result.fate != "destroyed":
        return _Salvage()
    if (needed := profile.salvage_on.get(result.unit.type)) is None:
        total, why = 0, f"Its side {'holds' if holds else 'does not hold'} the field"
    else:
        total = thrown or throw(dice, 2)
        why = f"{who_rolls(thrown, total)}, needing {needed}"
    salvaged = profile.salvages(result.unit, total, holds)
    return _Salvage(salvaged, total or None, f"{why}: the wreck is {'salvaged' if salvaged else 'lost'}.")
