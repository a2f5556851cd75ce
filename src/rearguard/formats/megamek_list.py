"""Reads a MegaMek unit list (.mul), which names its cards by chassis and model."""

from dataclasses import dataclass, field
from xml.parsers import expat

from rearguard import limits as model_limits
from rearguard.errors import InputError, Problem
from rearguard.formats import limits
from rearguard.formats.cards import Record
from rearguard.formats.force import TOO_MANY_UNITS, FieldError, Force, given_only, label, skill_of, text
from rearguard.formats.source import Draft, Source

_CREW = ("pilot", "crew", "crewmember")
_LISTS_OF_THE_DESTROYED = {"graveyard", "devastated"}


@dataclass
class _Entity:
    line: int
    name: str
    destroyed: bool
    crew: dict[str, str] = field(default_factory=dict)
    lance: str = ""
    damaged: bool = False


def read(source: Source) -> Draft:
    force = Force(source)
    for entity in _Parser(source).entities():
        with force.record(place := Problem("", (), source.name, entity.line)):
            force.add(_unit(entity, force), place)
    return force.draft({"rules": "alpha-strike"})


def _unit(entity: _Entity, force: Force) -> Record:
    if not entity.name:
        raise FieldError("This entity has no chassis.")
    card, pilot = force.cards.by_name(entity.name), label(entity.crew.get("name"))
    own: Record = {"lance": entity.lance, "pilot": "" if pilot == "Unnamed" else pilot}
    if figures := [entity.crew[key] for key in ("gunnery", "piloting") if key in entity.crew]:
        own["skill"] = skill_of(figures[0], figures[-1])
    if entity.destroyed:
        own["hits"] = ["destroyed"]
    elif entity.damaged:
        force.remark("MegaMek's damage by location was left out", card["name"])
    return card | given_only(own)


class _Parser:
    """Collects the entities as the XML goes by, so that it knows their lines and keeps nothing else."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._entities: list[_Entity] = []
        self._open: list[str] = []
        self._lines_skipped = 0
        self._xml = expat.ParserCreate()
        self._xml.StartElementHandler = self._start
        self._xml.EndElementHandler = lambda _: self._open.pop()
        self._xml.StartDoctypeDeclHandler = self._refuse_doctype

    def entities(self) -> list[_Entity]:
        data = self._source.data.removeprefix(b"\xef\xbb\xbf")
        if data.count(b"<") + data.count(b"=") > limits.CELLS:
            raise self._source.error(f"There are more than the limit of {limits.CELLS:,} XML elements.")
        # XML allows nothing before its declaration, and pasted text often starts with an empty line.
        xml = data.lstrip()
        self._lines_skipped = data.count(b"\n", 0, len(data) - len(xml))
        try:
            self._xml.Parse(xml, True)
        except InputError:
            raise
        except (expat.ExpatError, LookupError, ValueError) as error:
            why = str(error).partition(": line")[0]
            cause = f"This is not valid XML: {why}. Is the file cut short, or not saved as UTF-8?"
            raise self._source.error(cause, self._line) from None
        return self._entities

    @property
    def _line(self) -> int:
        return self._xml.CurrentLineNumber + self._lines_skipped

    def _refuse_doctype(self, *_: object) -> None:
        raise self._source.error("A MegaMek unit list has no DOCTYPE. Take it out.", self._line)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.lower()
        if len(self._open) == limits.NESTING:
            cause = f"Elements are nested deeper than the limit of {limits.NESTING}."
            raise self._source.error(cause, self._line)
        if tag == "entity":
            if len(self._entities) == model_limits.UNITS:
                raise self._source.error(TOO_MANY_UNITS)
            name = text(f"{attributes.get('chassis', '')} {attributes.get('model', '')}")
            destroyed = not _LISTS_OF_THE_DESTROYED.isdisjoint(self._open)
            self._entities.append(_Entity(self._line, name, destroyed))
        elif "entity" in self._open:
            entity = self._entities[-1]
            if tag in _CREW:
                # Of several crew members, the first stands for the unit.
                entity.crew = given_only(attributes) | entity.crew
            elif tag == "force":
                entity.lance = _smallest_force(attributes.get("force", ""))
            elif tag == "armor":
                entity.damaged = True
        self._open.append(tag)


def _smallest_force(written: str) -> str:
    """Returns `Fire Lance` from `First Company|1||Fire Lance|2||`."""
    return label(written.rstrip("|").rpartition("||")[2].partition("|")[0])
