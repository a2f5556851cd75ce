"""Works out the exact chance that shots leave a unit fighting, crippled or destroyed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar, cast

from rearguard.alphastrike.combat.aim import Declared, Gunnery, moves_of, typed
from rearguard.alphastrike.combat.fire import Moved, Shot
from rearguard.alphastrike.combat.sight import CoverName, read_cover
from rearguard.alphastrike.crippling import TestName
from rearguard.alphastrike.hits import Condition
from rearguard.alphastrike.odds.distribution import Distribution
from rearguard.alphastrike.scenario import Scenario, Unit
from rearguard.errors import InputError
from rearguard.reasons import OUR_READING, Reason, counted

MOST_SHOTS = 200
LEAST_SHOWN = 0.0005
_ALWAYS_TESTED: tuple[TestName, ...] = ("structure", "weapons", "immobile")

Value = TypeVar("Value")


def percent(chance: float) -> str:
    """Writes a chance to one decimal, but never 0% for what can happen, nor 100% for what can fail."""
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
    """The causes are listed with the likeliest first."""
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
    sight: str | Mapping[str, str] | None = None,
    overheat: int | Mapping[str, int] = 0,
    physical: Sequence[str] = (),
) -> Odds:
    """Returns the odds for the unit `name` after `shots`, and then one shot from each of `attackers`.

    For those, each unit made its ground Move unless it is among `stood` or `jumped`. The range is
    measured unless `inches` gives it, and so is the line of sight unless `sight` does. `sight` and
    `overheat` hold for every attacker, or are given by name. Those among `physical` strike instead of firing.
    """
    unit = scenario.unit(name)
    if len(shots) + len(attackers) > MOST_SHOTS:
        raise InputError(f"There are more than the limit of {MOST_SHOTS} shots.")
    if not attackers and (stood or jumped or inches is not None or sight or overheat or physical):
        raise InputError("Range, sight, movement and overheat count only in a shot from an attacker.")
    gunnery = Gunnery(scenario, _moves(scenario, stood, jumped))
    firing = [scenario.unit(attacker) for attacker in attackers]
    seen, overheats = _by_attacker(scenario, firing, sight), _by_attacker(scenario, firing, overheat)
    strikes: dict[str, bool] = _by_attacker(scenario, firing, dict.fromkeys(physical, True))

    fired = [Shot.read(shot) if isinstance(shot, str) else shot for shot in shots]
    reasons: list[Reason] = []
    for attacker in firing:
        by = attacker.name
        cover = cast(CoverName, typed(read_cover, word)) if (word := seen.get(by)) else None
        declared = Declared(inches, cover, None, overheats.get(by, 0), by in strikes)
        aim = gunnery.aim(attacker, unit, declared)
        if aim.shot:
            fired.append(aim.shot)
            reasons.append(replace(aim.sight.reason, text=f"{by}: {aim.sight.reason.text}", by=(by,)))
        reasons += aim.reasons
    if any(shot.attacker for shot in fired):
        text = "A unit made its ground Move unless it stood still or jumped."
        reasons.append(Reason("assumed", text, OUR_READING))
    return odds_of(scenario, unit, fired, tuple(dict.fromkeys(reasons)))


def odds_of(scenario: Scenario, unit: Unit, shots: Sequence[Shot], reasons: tuple[Reason, ...] = ()) -> Odds:
    """Returns the odds for `unit` after shots that are already worked out."""
    states = Distribution[None](unit, _what_cripples)
    states.begin(None, tuple(shot.blows(unit) for shot in shots))

    fighting = crippled = 0.0
    tests = dict.fromkeys(_ALWAYS_TESTED, 0.0)
    causes = defaultdict[str, float](float)
    for now, chance in states.conditions():
        if now.destroyed_by:
            causes[now.destroyed_by] += chance
        elif failed := scenario.crippled_by(unit, now):
            crippled += chance
            for test in failed:
                tests[test] = tests.get(test, 0) + chance
        else:
            fighting += chance

    if unit.exempt or not scenario.options.forced_withdrawal:
        cause = "it is exempt" if unit.exempt else "Forced Withdrawal is off"
        reasons += (Reason("fights-on", f"If crippled it need not withdraw: {cause}.", "the scenario"),)
    # Dividing by the total keeps a certainty at exactly 1, whatever the floats lost on the way.
    destroyed = sum(causes.values())
    total = fighting + crippled + destroyed
    return Odds(
        unit.name,
        tuple(shots),
        fighting / total,
        crippled / total,
        destroyed / total,
        {test: chance / total for test, chance in tests.items()},
        {cause: causes[cause] / total for cause in sorted(causes, key=lambda cause: -causes[cause])},
        reasons,
    )


def _what_cripples(now: Condition) -> Condition:
    return now._replace(tmm=0, fire_control_hits=0, stunned=False)


def _by_attacker(
    scenario: Scenario, firing: Sequence[Unit], given: Value | Mapping[str, Value]
) -> dict[str, Value]:
    """Takes one value for all the attackers, or a value for each by name."""
    names = [attacker.name for attacker in firing]
    if not isinstance(given, Mapping):
        return dict.fromkeys(names, given)
    values = {scenario.unit(name).name: value for name, value in given.items()}
    for name in values:
        if name not in names:
            raise InputError(f"{name} is not one of the attackers.")
    return values


def _moves(scenario: Scenario, stood: Sequence[str], jumped: Sequence[str]) -> dict[str, Moved]:
    standing = moves_of(scenario, dict.fromkeys(stood, "stood"))
    jumping = moves_of(scenario, dict.fromkeys(jumped, "jump"))
    if both := standing.keys() & jumping.keys():
        raise InputError(f"{min(both)} cannot both stand still and jump.")
    return standing | jumping
