"""These steps put a roster right: they strike a unit off, or merge two entries that are one unit."""

from collections.abc import Sequence

from rearguard.campaign.roster import Campaign, Step, only_one
from rearguard.errors import InputError
from rearguard.model import trusted
from rearguard.reasons import some


def remove(campaign: Campaign, names: Sequence[str], side: str | None = None) -> Step:
    """Takes units off the roster. The battles that they fought in stay as they were."""
    chosen = {(one := only_one(name, campaign.namesakes(name, side))).number: one for name in names}
    if not chosen:
        raise InputError("Name the units to remove.")
    who = some([veteran.unit.name for veteran in chosen.values()])
    return Step(
        number=campaign.steps + 1,
        kind="removal",
        text=f"{who} {'is' if len(chosen) == 1 else 'are'} taken off the roster.",
        ledger=campaign.ledger,
        removed=tuple(chosen),
    )


def merge(campaign: Campaign, name: str, into: str, side: str | None = None) -> Step:
    """Makes one unit of two entries.

    It has the name and the side of `into`, the history of both, and the card and the damage of the one that
    fought last.
    """
    double, kept = (only_one(one, campaign.namesakes(one, side)) for one in (name, into))
    if double.number == kept.number:
        raise InputError(f"{kept.unit.name} cannot be merged with itself.")
    if double.last_battle == kept.last_battle:
        raise InputError(
            f"{double.unit.name} and {kept.unit.name} both fought in battle {kept.last_battle}, so they are"
            " two units. If one should not be there, remove it."
        )
    earlier, later = sorted((double, kept), key=lambda veteran: veteran.last_battle)
    unit = trusted(
        later.unit,
        name=kept.unit.name,
        side=kept.unit.side,
        id=kept.unit.id,
        pilot=later.unit.pilot or earlier.unit.pilot,
    )
    text = f"{double.unit.name} of {double.side} is merged into {kept.unit.name} of {kept.side}."
    veteran = trusted(
        later,
        number=kept.number,
        id=kept.id,
        unit=unit,
        battles=kept.battles + double.battles,
        merged=(*kept.merged, double.number, *double.merged),
        merged_ids=(*kept.merged_ids, *double.ids),
        text=text,
    )
    return Step(
        number=campaign.steps + 1,
        kind="merge",
        text=text,
        ledger=campaign.ledger,
        veterans=(veteran,),
        removed=(double.number,),
    )
