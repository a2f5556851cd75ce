"""These steps spend and gain support points between battles."""

from collections.abc import Sequence

from rearguard.alphastrike.play.fates import find_side
from rearguard.campaign.roster import Campaign, Step, Veteran, only_one, require_points
from rearguard.campaign.words import figure, support_points
from rearguard.errors import InputError
from rearguard.model import trusted
from rearguard.reasons import listed, some


class NoPrice(InputError):
    """A repair must be paid for, and the profile cannot price it."""

    def __init__(self, name: str) -> None:
        self.name, self.cause = name, f"The card of {name} lacks the Size or tons to price it by."
        super().__init__(f"{self.cause} Give its --cost.")

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.name,)


def repair(
    campaign: Campaign, names: Sequence[str] | None, side: str | None = None, cost: float | None = None
) -> Step:
    """Repairs these units in full, or with None all that can be. `cost` replaces each one's price."""
    if cost is not None:
        require_points(cost)
    if names is None:
        chosen = [veteran for veteran in campaign.of_side(side) if veteran.needs_repair]
    else:
        chosen = list({(one := _meant(campaign, name, side)).number: one for name in names}.values())
    if not chosen:
        raise InputError("No unit needs repair.")
    purses, bills, repaired = dict(campaign.ledger.purses), dict[str, float](), []
    for veteran in chosen:
        price = _price(veteran, cost, veteran.side in purses)
        bills[veteran.side] = round(bills.get(veteran.side, 0) + (price or 0), 2)
        repaired.append(_repaired(veteran, price))
    text = f"{some([one.unit.name for one in chosen])} {'is' if len(chosen) == 1 else 'are'} repaired"
    priced = cost is not None or all(veteran.repair_cost is not None for veteran in chosen)
    text += f" for {support_points(sum(bills.values()))}." if priced else "."
    for payer in [payer for payer in bills if payer in purses]:
        if bills[payer] > purses[payer]:
            has = figure(purses[payer])
            raise InputError(f"That costs {support_points(bills[payer])}, and {payer} has only {has}.")
        purses[payer] = round(purses[payer] - bills[payer], 2)
        text += f" {payer} has {figure(purses[payer])} left."
    ledger = campaign.ledger.changed(purses=purses)
    return Step(number=campaign.steps + 1, kind="repair", text=text, ledger=ledger, veterans=tuple(repaired))


def _meant(campaign: Campaign, name: str, side: str | None) -> Veteran:
    """Returns the unit to repair. Of namesakes on one side, that is the one which needs it."""
    alike = [veteran for veteran in campaign.namesakes(name, side) if not veteran.lost]
    damaged = [veteran for veteran in alike if veteran.needs_repair]
    if damaged and len({veteran.side for veteran in alike}) == 1:
        return only_one(name, damaged)
    return campaign.veteran(name, side)


def _price(veteran: Veteran, cost: float | None, from_purse: bool) -> float | None:
    name = veteran.unit.name
    if veteran.lost:
        how = "abandoned" if veteran.fate == "abandoned" else "destroyed and not salvaged"
        raise InputError(f"{name} was {how}, so it cannot be repaired.")
    if not veteran.needs_repair:
        raise InputError(f"{name} needs no repair.")
    price = veteran.repair_cost if cost is None else cost
    if price is None and from_purse:
        raise NoPrice(name)
    return price


def _repaired(veteran: Veteran, price: float | None) -> Veteran:
    unit = trusted(veteran.unit, hits=())
    return trusted(
        veteran,
        unit=unit,
        fate="ready",
        armor=unit.armor,
        structure=unit.structure,
        grade=None,
        repair_cost=0.0,
        salvaged=False,
        salvage_roll=None,
        text="It is repaired." if price is None else f"It is repaired for {support_points(price)}.",
    )


def fund(campaign: Campaign, points: float, side: str | None = None) -> Step:
    """Adds to a side's purse, which it starts if there is none. Points below 0 are spent."""
    require_points(abs(points))
    sides = list(dict.fromkeys([*campaign.sides, *campaign.ledger.purses]))
    if side is None and len(sides) != 1:
        raise InputError(f"Say whose purse it is: {listed(sides, 'or')}.")
    side = sides[0] if side is None else find_side(side, sides)
    held = campaign.ledger.purses.get(side, 0)
    if (left := round(held + points, 2)) < 0:
        raise InputError(f"{side} has only {support_points(held)}.")
    text = (
        f"{side} {'spends' if points < 0 else 'gains'} {support_points(abs(points))} and has {figure(left)}."
    )
    ledger = campaign.ledger.changed(purses=campaign.ledger.purses | {side: left})
    return Step(number=campaign.steps + 1, kind="funds", text=text, ledger=ledger)
