"""Reads a MekBay link, which names the cards of a force."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import parse_qs

from rearguard.errors import Problem, quoted
from rearguard.formats import limits
from rearguard.formats.cards import Record
from rearguard.formats.document import NOT_UTF8
from rearguard.formats.force import FieldError, Force, given_only, label, skill_of
from rearguard.formats.source import Draft, Source
from rearguard.names import numbered

_QUERY = re.compile(r"\?([^?<>\r\n]*)")
_NO_UNITS = "This link holds no units."
_SAVED_FORCE = (
    "This link holds no units: it only points to a force that MekBay keeps. "
    "Share a link that has `units=` in it, or export the force as CSV."
)


def read(source: Source) -> Draft:
    if len(source.data) > limits.LINK_LENGTH:
        raise source.error(f"This link is past the limit of {limits.LINK_LENGTH >> 20} MB.")
    force, title = Force(source), ""
    text = source.text("utf-8-sig", NOT_UTF8).replace("&amp;", "&")
    links = [link for link in map(_fields, _QUERY.findall(text)) if link.keys() & {"units", "mul_ids"}]
    if not links:
        raise source.error(_SAVED_FORCE if "instance=" in text else _NO_UNITS)
    for link in links:
        title = title or label(link.get("name"))
        find = force.cards.by_code if "units" in link else force.cards.by_number
        for lance, entry in _entries(link.get("units") or link["mul_ids"]):
            with force.record(place := Problem("")):
                force.add(_unit(entry, find) | {"lance": lance}, place)
    return force.draft({"rules": "alpha-strike", "title": title})


def _fields(query: str) -> dict[str, str]:
    return {key: values[0] for key, values in parse_qs(query.strip()).items()}


def _entries(written: str) -> Iterator[tuple[str, str]]:
    """Yields each unit with its lance, from groups such as `Alpha;battle-lance~a,b|c`."""
    groups = [group.rpartition("~") for group in written.split("|") if group.strip()]
    lances = [_lance(heading) for heading, _, _ in groups]
    if lances.count("") > 1:
        lances = [lance or f"Group {number}" for number, lance in enumerate(lances, 1)]
    for lance, (_, _, units) in zip(numbered(lances), groups, strict=True):
        for entry in units.split(","):
            # A link that was pasted from a message may have words after it.
            if words := entry.split():
                yield lance, words[0].rstrip(".)\"'")


def _lance(heading: str) -> str:
    name, _, formation = heading.partition(";")
    return label(name) or label(formation.replace("-", " ").title())


def _unit(entry: str, find: Callable[[str], Record]) -> Record:
    """Reads `name`, `name:skill`, or BattleTech's `name:gunnery:piloting`."""
    name, *skills = entry.split(":")
    if not all(skill.isdecimal() for skill in skills):
        raise FieldError(f"{quoted(entry)} is not a unit and its Skill. Is the link cut short?")
    skill = skill_of(*skills[:2]) if len(skills) > 1 else "".join(skills)
    return find(name) | given_only({"skill": skill})
