"""Reads the files of the campaign's commands: a battle in any form, and a profile."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from rearguard import formats
from rearguard.battle import AnyBattle
from rearguard.campaign import PROFILES, Battle, Profile
from rearguard.cli.output import note, working
from rearguard.errors import InputError, quoted, suggestion
from rearguard.formats import yamltext
from rearguard.formats.exports import EXPORTED, read_export
from rearguard.model import fold
from rearguard.store import NotFound, Store
from rearguard.store.database import MAGIC


@contextmanager
def about(file: str) -> Iterator[None]:
    """Names the file in any problem that names none."""
    try:
        yield
    except InputError as error:
        raise InputError(replace(problem, file=problem.file or file) for problem in error.problems) from None


def read_battle(file: str, id: str | None, cards: Iterable[str]) -> AnyBattle:
    """Reads a running battle from a store or an export, or any other file as a battle with no events."""
    source = formats.open_source(file, cards)
    with about(source.name):
        if source.data.startswith(MAGIC):
            if file == "-":
                raise InputError("A database cannot come by standard input. Give its path.")
            if not Store(file).battles():
                raise InputError("It holds no running battle. The campaign comes first: record DB FILE.")
            with working("Reading"):
                return stored_battle(file, id)
        if id:
            raise InputError("--battle picks a battle from the app's database, and this is not one.")
        if not (exported := EXPORTED.search(source.data)):
            with working("Reading"):
                loaded = formats.read_source(source)
                battle = Battle.begin(loaded.scenario)
            for text in loaded.notes:
                note(text)
            return battle
        if exported[1] == b"campaign":
            raise InputError("This is a whole campaign, not one battle. Use: rearguard campaign import")
        with working("Reading"):
            return Battle.read(read_export(source))


def stored_battle(file: str, id: str | None) -> AnyBattle:
    """Returns the battle of this id or title, which can be left out where the file holds only one."""
    store = Store(file)
    if not (battles := store.battles()):
        raise NotFound("It holds no running battle.")
    chosen = [one for one in battles if id in (None, one.id) or id.casefold() == (one.title or "").casefold()]
    if len(chosen) != 1:
        what = f"There is no single battle {quoted(id)}" if id else f"It holds {len(battles)} battles"
        raise InputError(f"{what}. Pick one with --battle ID; 'rearguard campaign battles' lists them.")
    return store.battle(chosen[0].id)


def read_profile(name: str) -> Profile:
    """Returns one of the bundled profiles, or reads one from a YAML or JSON file."""
    if profile := PROFILES.get(fold(name)):
        return profile
    if "." not in name:
        raise InputError(f"{quoted(name)} is not a profile, nor a .yaml file.{suggestion(name, PROFILES)}")
    with about(name):
        document = yamltext.parse(formats.open_source(name))
        try:
            if document.problems:
                raise InputError(document.problems)
            return Profile.read(document.root)
        except InputError as error:
            raise InputError(document.locate(error.problems)) from None
