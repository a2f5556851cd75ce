"""The exact chance that shots leave a unit fighting, crippled or destroyed."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

from rearguard.alphastrike.combat.aim import aim
from rearguard.alphastrike.combat.fire import Moved, Shot
from rearguard.alphastrike.crippling import TestName, crippled_by
from rearguard.alphastrike.hits import Condition, out_of_action
from rearguard.alphastrike.odds.distribution import Walk
from rearguard.alphastrike.scenario import Scenario
from rearguard.errors import InputError, quoted
from rearguard.reasons import OUR_READING, Reason, counted

MOST_SHOTS = 200
LEAST_SHOWN = 0.0005


def percent(chance: float) -> str:
    """To one decimal, but never 0% for what can happen, nor 100% for what can fail."""
    if chance in (0, 1):
        return f"{chance:.0%}"
    return "<0.1%" if chance < LEAST_SHOWN else ">99.9%" if chance >= 1 - LEAST_SHOWN else f"{chance:.1%}"


@dataclass(frozen=True, slots=True)
class Odds:
    """What `shots` make of a unit. `fighting`, `crippled` and `destroyed` sum to 1."""

    unit: str
    shots: tuple[Shot, ...]
    fighting: float
    crippled: float
    destroyed: float
    crippled_by: Mapping[TestName, float]
    """A unit can fail several tests at once, so these may sum to more than `crippled`."""
    destroyed_by: Mapping[str, float]
    """By cause, the likeliest first."""
    reasons: tuple[Reason, ...]

    def __str__(self) -> str:
        return (
            f"After {counted(len(self.shots), 'shot')} {self.unit} is fighting {percent(self.fighting)}, "
            f"crippled {percent(self.crippled)}, destroyed {percent(self.destroyed)}."
        )


def odds(
    scenario: Scenario,
    name: str,
    shots: Sequence[Shot | str] = (),
    attackers: Sequence[str] = (),
    *,
    stood: Sequence[str] = (),
    jumped: Sequence[str] = (),
    inches: float | None = None,
) -> Odds:
    """The odds for the unit `name` after `shots`, and then one shot from each of `attackers`.

    For those, each unit made its ground Move unless it is among `stood` or `jumped`, and the range is
    measured unless `inches` gives it.
    """
    unit = scenario.unit(name)
    if len(shots) + len(attackers) > MOST_SHOTS:
        raise InputError(f"There are more than the limit of {MOST_SHOTS} shots.")
    if inches is not None and not 0 <= inches < math.inf:
        raise InputError(f"A range is 0 inches or more, not {quoted(inches)}.")
    if not attackers and (stood or jumped or inches is not None):
        raise InputError("The range, and who stood still or jumped, count only in a shot from an attacker.")
    moved = _moves(scenario, stood, jumped)
    aimed = [aim(scenario, scenario.unit(attacker), unit, moved, inches) for attacker in attackers]
    fired = (
        *(Shot.read(shot) if isinstance(shot, str) else shot for shot in shots),
        *(shot for shot in aimed if isinstance(shot, Shot)),
    )
    walk = Walk(unit, None, _what_cripples)
    volley = tuple(shot.blows(unit) for shot in fired)
    walk.turn(lambda *_: (None, volley))

    fighting = crippled = 0.0
    tests = dict.fromkeys(get_args(TestName), 0.0)
    causes = defaultdict[str, float](float)
    for now, chance in walk.conditions():
        if now.destroyed_by:
            causes[now.destroyed_by] += chance
        elif failed := crippled_by(unit, now, scenario.options.half_structure):
            crippled += chance
            for test in failed:
                tests[test] += chance
        else:
            fighting += chance

    reasons = [reason for reason in aimed if isinstance(reason, Reason)]
    if any(shot.attacker for shot in fired):
        text = "Line of sight is assumed, and a unit made its ground Move unless it stood still or jumped."
        reasons.append(Reason("assumed", text, OUR_READING))
    if unit.exempt or not scenario.options.forced_withdrawal:
        cause = "it is exempt" if unit.exempt else "Forced Withdrawal is off"
        reasons.append(Reason("fights-on", f"If crippled it need not withdraw: {cause}.", "the scenario"))
    # Dividing by the total keeps a certainty at exactly 1, whatever the floats lost on the way.
    destroyed = sum(causes.values())
    total = fighting + crippled + destroyed
    return Odds(
        unit.name,
        fired,
        fighting / total,
        crippled / total,
        destroyed / total,
        {test: chance / total for test, chance in tests.items()},
        {cause: causes[cause] / total for cause in sorted(causes, key=lambda cause: -causes[cause])},
        tuple(reasons),
    )


def _what_cripples(now: Condition) -> Condition:
    return now._replace(tmm=0, fire_control_hits=0, stunned=False)


def _moves(scenario: Scenario, stood: Sequence[str], jumped: Sequence[str]) -> dict[str, Moved]:
    moved: dict[str, Moved] = {scenario.unit(name).name: "stood" for name in stood}
    for unit in map(scenario.unit, jumped):
        if moved.setdefault(unit.name, "jump") != "jump":
            raise InputError(f"{unit.name} cannot both stand still and jump.")
        if not unit.condition.jump or out_of_action(unit.condition, unit.heat):
            raise InputError(f"{unit.name} cannot jump.")
    return moved
