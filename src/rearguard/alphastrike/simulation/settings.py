"""Reads the settings that a simulation compares, such as `Davion.targets`, and gives a scenario for each."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from rearguard import limits
from rearguard.alphastrike.scenario import Options, Scenario, Side, Unit
from rearguard.errors import InputError, quoted, suggestion
from rearguard.model import Model, fold

Vary = Mapping[str, Sequence[object]]
"""Gives the values to try, by key. Each value is written as in a scenario file."""

_FIXED = ("name", "id", "side")
_SECTIONS = ("options", "sides", "units")


class Variant(NamedTuple):
    settings: dict[str, str]
    scenario: Scenario


def variants(scenario: Scenario, vary: Vary) -> list[Variant]:
    """Returns the scenario under each combination of the values."""
    choices = {key: [values] if isinstance(values, str) else list(values) for key, values in vary.items()}
    if empty := [key for key, values in choices.items() if not values]:
        raise InputError(f"There are no values to try for {quoted(empty[0])}.")
    if (count := math.prod(map(len, choices.values()))) > limits.SIMULATED_SETTINGS:
        raise InputError(
            f"A simulation compares at most {limits.SIMULATED_SETTINGS} settings, and these make {count:,}."
        )
    found = []
    for values in product(*choices.values()):
        changed = scenario
        for key, value in zip(choices, values, strict=True):
            try:
                changed = _with_setting(changed, key, value)
            except InputError as error:
                raise InputError(replace(problem, path=(key,)) for problem in error.problems) from None
        found.append(Variant(dict(zip(choices, map(str, values), strict=True)), changed))
    return found


def _keys(model: type[Model]) -> dict[str, str]:
    return {fold(name): name for name in model.model_fields if name not in _FIXED}


def _with_setting(scenario: Scenario, key: str, value: object) -> Scenario:
    """A key with no owner is an option, or else it is set for every side or every unit."""
    owner, _, written = key.rpartition(".")
    section, dot, rest = owner.partition(".")
    if fold(section) in _SECTIONS and (dot or fold(section) == "options"):
        owner = rest
    word, options, of_sides, of_units = fold(written), _keys(Options), _keys(Side), _keys(Unit)
    if word == "forced-withdrawal":
        raise InputError("Every simulation is played both with Forced Withdrawal and without it.")
    if word in options:
        if owner:
            raise InputError(f"{quoted(written)} is an option of the whole battle, so name no side or unit.")
        return scenario.with_options(**{options[word]: value})
    if word in of_sides:
        sides = {name: scenario.sides.get(name, Side()) for name in _sides(scenario)}
        for name in _named(owner, list(sides), "side"):
            sides[name] = sides[name].changed(**{of_sides[word]: value})
        return scenario.changed(sides=sides)
    if word in of_units:
        chosen = _named(owner, [*_sides(scenario), *(unit.name for unit in scenario.units)], "side or unit")
        change: dict[str, Any] = {of_units[word]: value}
        units = [
            unit.changed(**change) if chosen & {unit.name, unit.side} else unit for unit in scenario.units
        ]
        return scenario.changed(units=units)
    known = [*options.values(), *of_sides.values(), *of_units.values()]
    raise InputError(
        f"{quoted(written)} is not an option, or a key of a side or unit.{suggestion(written, known)}"
    )


def _sides(scenario: Scenario) -> list[str]:
    return list(dict.fromkeys([*scenario.sides, *(unit.side for unit in scenario.units if unit.side)]))


def _named(owner: str, names: Sequence[str], what: str) -> set[str]:
    """Returns the names that `owner` means. With no owner that is all of them."""
    if not owner:
        return set(names)
    if owner in names:
        return {owner}
    if alike := {name for name in names if name.casefold() == owner.casefold()}:
        return alike
    raise InputError(f"There is no {what} called {quoted(owner)}.{suggestion(owner, names)}")
