"""Between battles: repairs, funds, and the scenario for the next one."""

from collections.abc import Sequence
from typing import NamedTuple

from rearguard.alphastrike import Scenario, Side, Unit
from rearguard.alphastrike.play.fates import find_side
from rearguard.campaign.roster import Campaign, Step, Veteran, require_points
from rearguard.campaign.words import figure, support_points
from rearguard.errors import InputError
from rearguard.model import trusted
from rearguard.names import numbered
from rearguard.reasons import listed, some


def repair(
    campaign: Campaign, names: Sequence[str] | None, side: str | None = None, cost: float | None = None
) -> Step:
    """Repairs these units in full, or with None all that can be. `cost` replaces each one's price."""
    if cost is not None:
        require_points(cost)
    if names is None:
        chosen = [veteran for veteran in campaign.of_side(side) if veteran.needs_repair]
    else:
        chosen = list({(one := campaign.veteran(name, side)).number: one for name in names}.values())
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


def _price(veteran: Veteran, cost: float | None, from_purse: bool) -> float | None:
    name = veteran.unit.name
    if veteran.lost:
        how = "abandoned" if veteran.fate == "abandoned" else "destroyed and not salvaged"
        raise InputError(f"{name} was {how}, so it cannot be repaired.")
    if not veteran.needs_repair:
        raise InputError(f"{name} needs no repair.")
    price = veteran.repair_cost if cost is None else cost
    if price is None and from_purse:
        raise InputError(f"The card of {name} lacks the Size or tons to price it by. Give its --cost.")
    return price


def _repaired(veteran: Veteran, price: float | None) -> Veteran:
    unit = trusted(veteran.unit, hits=())
    return Veteran(
        number=veteran.number,
        unit=unit,
        fate="ready",
        armor=unit.armor,
        structure=unit.structure,
        repair_cost=0,
        battles=veteran.battles,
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


class NextBattle(NamedTuple):
    scenario: Scenario
    notes: tuple[str, ...]


def next_battle(campaign: Campaign, side: str | None = None, onto: Scenario | None = None) -> NextBattle:
    """Every unit that can fight, or those of one side, with the damage that was not repaired.

    `onto` gives the battlefield and any newcomers, and a place to each veteran that it names.
    """
    field = onto or (campaign.reports[-1].setting if campaign.reports else Scenario())
    units, placed, absent = dict[str, Unit](), set[int](), list[str]()
    for unit, veteran in zip(field.units, campaign.recognise(field.units), strict=True):
        if not veteran:
            units[unit.name] = unit
            continue
        placed.add(veteran.number)
        if veteran.can_fight:
            place = {"at": unit.at, "facing": unit.facing, "side": unit.side or veteran.unit.side}
            units[unit.name] = trusted(veteran.unit, name=unit.name, **place)
        else:
            absent.append(unit.name)
    for veteran in campaign.of_side(side):
        if not veteran.can_fight:
            absent.append(veteran.unit.name)
        elif veteran.number not in placed:
            name = (
                numbered([veteran.full_name], units)[0] if veteran.unit.name in units else veteran.unit.name
            )
            units[name] = trusted(veteran.unit, name=name)
    listed_sides = {side.casefold() for side in field.sides}
    sides = (unit.side for unit in units.values() if unit.side and unit.side.casefold() not in listed_sides)
    scenario = field.changed(
        title=field.title or f"Battle {len(campaign.reports) + 1}",
        sides=field.sides | dict.fromkeys(sides, Side()),
        units=list(units.values()),
    )
    notes = []
    if absent := [name for name in dict.fromkeys(absent) if name not in units]:
        notes.append(f"Left out, as destroyed or abandoned: {some(absent)}.")
    if crippled := [name for name, unit in units.items() if scenario.must_withdraw(unit, unit.condition)]:
        notes.append(f"Still crippled, and so under Forced Withdrawal from the first turn: {some(crippled)}.")
    return NextBattle(scenario, tuple(notes))
