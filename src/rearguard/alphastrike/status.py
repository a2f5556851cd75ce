"""Whether a unit fights on, stays or must go (CE p.126), before any route is planned."""

from collections.abc import Iterator

from rearguard.alphastrike.crippling import BOOK as CRIPPLING
from rearguard.alphastrike.crippling import margin
from rearguard.alphastrike.hits import Condition
from rearguard.alphastrike.ruling import Status
from rearguard.alphastrike.scenario import Scenario, Unit
from rearguard.reasons import OUR_READING, Reason, listed

BOOK = "CE p.126"
HOUSE_RULE = "House rule"


def house_rule(scenario: Scenario, unit: Unit, now: Condition) -> Iterator[Reason]:
    """Yields the house rule that sends the unit home, if one does."""
    cause = scenario.withdrawal_cause(unit, now)
    if cause == "ordered-home":
        yield Reason(cause, "It has been ordered home, by a house rule.", HOUSE_RULE)
    elif cause == "break-point" and unit.side:
        lost, total, in_points = scenario.losses[unit.side]
        text = (
            f"{unit.side} breaks at {scenario.sides[unit.side].break_at:g}%, by a house rule: {lost} of its "
            f"{total} {'points' if in_points else 'units'} are crippled, withdrawn or destroyed."
        )
        yield Reason(cause, text, HOUSE_RULE)


def without_a_route(
    scenario: Scenario, unit: Unit, now: Condition, crippled: bool
) -> tuple[Status, Reason] | None:
    """Settles the status of every unit but one that has to find its way home."""
    if now.destroyed:
        return "destroyed", Reason("destroyed", f"{str(now.destroyed_by).capitalize()}.", "CE p.48-53")
    if unit.withdrawn:
        return "withdrawn", Reason("withdrawn", "It has left the field.", OUR_READING)
    if unit.bailed_out:
        return "immobilized", Reason("bailed-out", "Its crew has bailed out.", "CE p.161")
    if not scenario.must_withdraw(unit, now):
        return "fighting", _why_it_fights(scenario, unit, now, crippled)
    if not now.mobile:
        text = f"It cannot move. It stays and may fire{', and its crew may bail out' if crippled else ''}."
        return "immobilized", Reason("immobilized", text, f"{CRIPPLING}, p.161")
    if unit.is_aerospace:
        text = "It must leave. No ground route is planned for an aerospace unit."
        return "withdrawing", Reason("aerospace", text, BOOK)
    if scenario.has_left(unit):
        return "withdrawn", Reason("withdrawn", "It has reached its home edge, and is removed.", BOOK)
    if unit.at is None and unit.to_edge is None:
        return "withdrawing", duty(scenario, unit)
    return None


def _why_it_fights(scenario: Scenario, unit: Unit, now: Condition, crippled: bool) -> Reason:
    options = scenario.options
    if not crippled:
        return margin(unit, now, options.half_structure, options.crippling)
    if not options.forced_withdrawal:
        return Reason("rule-off", "It is crippled, but Forced Withdrawal is off.", BOOK)
    return Reason("exempt", "It is crippled, but exempt from Forced Withdrawal.", BOOK)


def duty(scenario: Scenario, unit: Unit) -> Reason:
    home = scenario.home(unit)
    edge = f"the {listed(home, 'or')} edge" if home else "its home edge"
    if len(set(home)) == 4:
        edge = "the nearest edge"
    text = f"From its next Movement Phase it must make for {edge} as quickly as it can."
    return Reason("must-withdraw", text, BOOK)
