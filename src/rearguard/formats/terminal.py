"""Reads a list code of Terminal's 'Tech Tools, which names its cards by number."""

from typing import Any

from rearguard.errors import Problem
from rearguard.formats.document import Document, value_of
from rearguard.formats.force import FieldError, Force, given_only, label, text
from rearguard.formats.source import Draft
from rearguard.names import numbered


def read(document: Document) -> Draft:
    force, code = Force(document.source), document.root
    force.problems += document.problems
    lances = _lances(_list(code, "formations"))
    for index, unit in enumerate(_list(code, "units")):
        with force.record(place := Problem("", ("units", index))):
            if not (number := text(value_of(unit, "mulid"))):
                raise FieldError("This unit has no mulId, the number of its card.")
            if number.startswith("-"):
                force.remark("Battlefield support has no card, and was left out", f"unit {index + 1}")
                continue
            card = force.cards.by_number(number)
            if isinstance(extras := value_of(unit, "customization"), dict) and any(extras.values()):
                force.remark("Special ammunition and pilots' abilities were left out", card["name"])
            own = {"skill": value_of(unit, "skill"), "lance": lances.get(text(value_of(unit, "id")))}
            force.add(card | given_only(own), place)
    return force.draft({"rules": "alpha-strike", "title": label(value_of(code, "name"))}, document)


def _lances(formations: list[Any]) -> dict[str, str]:
    """Returns the name of each unit's formation, by the unit's id."""
    # Every list has this one, for the units that are in no formation.
    formations = [formation for formation in formations if value_of(formation, "id") != "unassigned"]
    names = numbered([label(value_of(formation, "name")) for formation in formations])
    return {
        text(value_of(unit, "id")): name
        for formation, name in zip(formations, names, strict=True)
        for unit in (*_list(formation, "units"), *_list(value_of(formation, "secondary"), "units"))
        if value_of(unit, "id")
    }


def _list(entries: Any, key: str) -> list[Any]:
    value = value_of(entries, key)
    return value if isinstance(value, list) else []
