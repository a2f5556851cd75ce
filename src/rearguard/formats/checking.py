"""Checks a reader's draft as a scenario of the game that it names."""

from typing import NamedTuple

from rearguard.errors import InputError, printable
from rearguard.formats.source import Draft
from rearguard.games import read_scenario
from rearguard.model import Position


class Loaded(NamedTuple):
    """This holds a scenario, and what its reader left out or guessed."""

    scenario: Position
    notes: tuple[str, ...] = ()


def checked(draft: Draft, file: str) -> Loaded:
    """Returns the draft's scenario, or raises all of its problems in the order of their lines."""
    problems = list(draft.problems)
    try:
        scenario = read_scenario(draft.data)
        if not problems:
            return Loaded(scenario, tuple(map(printable, dict.fromkeys([*draft.notes, *scenario.doubts()]))))
    except InputError as error:
        problems += error.problems
    located = draft.located(problems, file)
    raise InputError(sorted(dict.fromkeys(located), key=lambda p: (p.file != file, p.file, p.line or 0)))
