"""The step that takes a finished battle into a campaign."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from rearguard.alphastrike import Unit
from rearguard.alphastrike.play.fates import Ending, Result, side_of, victory
from rearguard.alphastrike.play.repairs import Profile, grade_of
from rearguard.campaign.roster import Campaign, Ledger, Report, Step, Veteran, require_points
from rearguard.campaign.words import support_points
from rearguard.errors import InputError, quoted
from rearguard.game.dice import Dice, throw, who_rolls
from rearguard.model import trusted
from rearguard.reasons import some


class AlreadyRecorded(InputError):
    """The campaign has this battle already."""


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
    """`salvage` holds the 2D6 that the players threw for their wrecks; `dice` rolls for the others.

    `profile` holds from this battle on. `purse` is what each side that has none starts with.
    """
    marks = _marks(ending)
    for earlier in () if again else campaign.reports:
        if set(marks) & set(earlier.marks):
            raise AlreadyRecorded(f"This battle is already recorded, as {earlier.name}.")
    prices = profile or campaign.ledger.profile
    thrown, sides = _thrown(ending, prices, salvage), campaign.sides
    numbers = count(max(campaign.veterans, default=0) + 1)
    veterans, fought = [], []
    for result, known in zip(ending.results, campaign.recognise(ending.scenario.units), strict=True):
        unit = result.unit
        if known and not known.can_fight and known.unit.hits == unit.hits:
            text = f"It was {known.fate} before this battle, and is still listed."
            veterans.append(trusted(known, text=text))
            continue
        fought.append((result, known))
        number, battles = (
            (known.number, known.battles + 1) if known and not known.lost else (next(numbers), 1)
        )
        holds = side_of(unit) == ending.victory.held_by
        salvaged, how = _salvage(result, prices, holds, thrown.get(unit.name), dice)
        enlisted = replace(result, unit=trusted(unit, side=_side(unit, known, sides)))
        veterans.append(_veteran(enlisted, prices, number, battles, salvaged, how))
    ledger, notes = _ledger(campaign, veterans, profile, purse)
    notes += _surprises([(result.unit, known) for result, known in fought if known])
    if unpriced := [one.unit.name for one in veterans if one.needs_repair and one.repair_cost is None]:
        notes.append(f"With no {prices.per} on the card, there is no repair cost for {some(unpriced)}.")
    report = Report(
        number=len(campaign.reports) + 1,
        title=ending.scenario.title,
        victory=victory([result for result, _ in fought], ending.victory.held_by),
        setting=trusted(ending.scenario, title=None, turn=1, table=None, map=None, units=()),
        marks=marks,
    )
    return Step(
        number=campaign.steps + 1,
        kind="battle",
        text=report.name,
        notes=(*ending.notes, *notes),
        ledger=ledger,
        report=report,
        veterans=tuple(veterans),
    )


def _marks(ending: Ending) -> tuple[str, ...]:
    """The final position, however it was saved; and for a running battle its id, however far it has gone."""
    position = ending.scenario.written()
    position["units"] = sorted(position["units"], key=lambda unit: unit["name"])
    digest = hashlib.sha256(json.dumps(position, sort_keys=True).encode()).hexdigest()
    return (digest, ending.battle_id) if ending.battle_id else (digest,)


def _ledger(
    campaign: Campaign, veterans: Sequence[Veteran], profile: Profile | None, purse: float | None
) -> tuple[Ledger, list[str]]:
    ledger, notes = campaign.ledger, []
    if profile and profile != ledger.profile:
        ledger = ledger.changed(profile=profile)
        if campaign.steps:
            notes.append(f"From this battle on the profile is {profile.name}. Earlier prices stand.")
    if purse is not None:
        require_points(purse)
        ledger = ledger.changed(opening_purse=purse)
    if ledger.opening_purse is None:
        return ledger, notes
    new = [veteran.side for veteran in veterans if veteran.side not in ledger.purses]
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


def _side(unit: Unit, known: Veteran | None, sides: Sequence[str]) -> str | None:
    """As the campaign spells it. A file that gives none leaves the unit on the side that it was on."""
    if not unit.side:
        return known.unit.side if known else None
    alike = (side for side in sides if side.casefold() == side_of(unit).casefold())
    return unit.side if unit.side in sides else next(alike, unit.side)


def _surprises(returned: Sequence[tuple[Unit, Veteran]]) -> Iterator[str]:
    if new := [unit.name for unit, known in returned if known.lost]:
        yield f"Taken as new, since a unit of the same name was lost before: {some(new)}."
    if mended := [unit.name for unit, known in returned if not known.lost and _has_less_damage(unit, known)]:
        yield f"Less damaged than after the last battle, with no repair recorded: {some(mended)}."


def _has_less_damage(unit: Unit, known: Veteran) -> bool:
    def criticals(of: Unit) -> Counter[str]:
        return Counter(hit for hit in of.hits if isinstance(hit, str))

    now = unit.condition
    fewer_points = now.armor > known.armor or now.structure > known.structure
    return bool(known.unit.hits) and (fewer_points or not criticals(known.unit) <= criticals(unit))


def _salvage(
    result: Result, profile: Profile, holds: bool, thrown: int | None, dice: Dice | None
) -> tuple[bool, str]:
    if result.fate != "destroyed":
        return False, ""
    if (needed := profile.salvage_on.get(result.unit.type)) is None:
        total, why = 0, f"Its side {'holds' if holds else 'does not hold'} the field"
    else:
        total = thrown or throw(dice, 2)
        why = f"{who_rolls(thrown, total)}, needing {needed}"
    salvaged = profile.salvages(result.unit, total, holds)
    return salvaged, f" {why}: the wreck is {'salvaged' if salvaged else 'lost'}."


def _veteran(
    result: Result, profile: Profile, number: int, battles: int, salvaged: bool, how: str
) -> Veteran:
    now = result.unit.condition
    grade = grade_of(result.unit, result.fate == "destroyed", result.crippled)
    veteran = Veteran(
        number=number,
        unit=result.unit,
        fate=result.fate,
        armor=now.armor,
        structure=now.structure,
        grade=grade,
        salvaged=salvaged,
        battles=battles,
        text=result.reason.text + how,
    )
    return veteran if veteran.lost else trusted(veteran, repair_cost=profile.price(result.unit, grade))
