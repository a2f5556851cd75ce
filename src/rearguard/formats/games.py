"""Plain data to a scenario of the game that its `rules` names."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, cast

from rearguard.errors import InputError, Problem, printable
from rearguard.formats.document import value_of
from rearguard.formats.source import Draft
from rearguard.model import choose

if TYPE_CHECKING:
    from rearguard import alphastrike, napoleonic

Scenario: TypeAlias = "alphastrike.Scenario | napoleonic.Scenario"

GAMES = {"alpha-strike": "alphastrike", "napoleonic": "napoleonic", "civil-war": "napoleonic"}
_read_rules: Callable[[object], str] = choose("a game", GAMES)


class Loaded(NamedTuple):
    """A scenario, and what its reader left out or guessed."""

    scenario: Scenario
    notes: tuple[str, ...] = ()


def model_for(rules: str) -> "type[Scenario]":
    return cast("type[Scenario]", import_module(f"rearguard.{GAMES[rules]}").Scenario)


def rules_of(data: object) -> str:
    if not isinstance(data, dict):
        raise InputError("This is not a scenario, which is a set of keys such as `rules` and `units`.")
    if not (rules := value_of(data, "rules")):
        raise InputError([Problem(f"This is missing. Name the game: {', '.join(GAMES)}.", ("rules",))])
    try:
        return _read_rules(rules)
    except ValueError as error:
        raise InputError([Problem(str(error), ("rules",))]) from None


def read_scenario(data: object) -> Scenario:
    """The scenario that plain data describes. It can name no files."""
    return model_for(rules_of(data)).read(data)


def checked(draft: Draft, file: str) -> Loaded:
    """The draft's scenario, or all of its problems in the order of their lines."""
    problems = list(draft.problems)
    try:
        scenario = read_scenario(draft.data)
        if not problems:
            return Loaded(scenario, tuple(map(printable, dict.fromkeys([*draft.notes, *scenario.doubts()]))))
    except InputError as error:
        problems += error.problems
    located = draft.located(problems, file)
    raise InputError(sorted(dict.fromkeys(located), key=lambda p: (p.file != file, p.file, p.line or 0)))
