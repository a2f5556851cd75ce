"""Undo and redo, for a sender that may have waited a while to be heard."""

from collections.abc import Iterable

from pydantic import Field

from rearguard.app.bodies import Body, Saved
from rearguard.app.refusals import ask_first
from rearguard.app.routing import Key, Router
from rearguard.app.service import Service
from rearguard.battle import AnyBattle, LogLine
from rearguard.battle.journal import Redone, Undone
from rearguard.errors import InputError, Stale
from rearguard.store.battles import require_seen

router = Router("/api/battles", "Battles")

_SEEN = "The one that you last saw. If the battle has moved on, nothing is done."


class _Sender(Body):
    own: list[str] = Field(default=[], max_length=1000, description="The keys of what you have sent since.")


class Redo(_Sender):
    revision: int = Field(description=_SEEN)


class Undo(_Sender):
    """Give `revision`, or name the event by `number` or `of`."""

    revision: int | None = Field(default=None, description=_SEEN)
    number: int | None = Field(default=None, description="Of an event in the log. Left out: the last.")
    of: str | None = Field(default=None, description="The key with which the event was sent.")
    also: list[int] | None = Field(
        default=None, description="The events that may go with it. If others would, you are asked first."
    )


class Changed(Saved):
    news: str = Field(description="What was undone or redone.")


def _lines(battle: AnyBattle, numbers: Iterable[int]) -> list[LogLine]:
    wanted = set(numbers)
    return [line for line in battle.log() if line.number in wanted]


def _number(battle: AnyBattle, asked: Undo) -> int | None:
    """Returns the number of the event that is meant, or None for the last."""
    if asked.revision is not None:
        require_seen(battle, asked.revision, asked.own)
    if asked.of is not None:
        found = [line.number for line in battle.log() if line.entry.key == asked.of]
        if not found:
            raise Stale("The tap that you took back had not counted, so there was nothing to undo.")
        return found[0]
    if asked.number is None and asked.revision is None:
        raise InputError("Give the revision that you last saw, or name the event.")
    if asked.revision is None and asked.number is not None and not _lines(battle, [asked.number]):
        raise Stale("That is no longer in the log. It may have been undone already.")
    return asked.number


def _changed(battle: AnyBattle, news: str) -> Changed:
    return Changed(**dict(Saved.of(battle)), news=news)


@router.post("/{id}/undo")
def undo_event(service: Service, id: str, body: Undo, key: Key) -> Changed:
    """Takes back an event, with its rolls and criticals. An undo from a stale screen is refused with 409."""
    gone: list[LogLine] = []

    def undone(before: AnyBattle) -> AnyBattle:
        after = before.undo(_number(before, body), key)
        entry = after.latest
        assert isinstance(entry, Undone)
        gone[:] = _lines(before, entry.numbers)
        if body.also is not None and not set(entry.also) <= set(body.also):
            listing = "".join(f"\n• {line.text}" for line in gone)
            raise ask_first(f"These go together. Undo them all?\n{listing}", also=entry.also)
        return after

    battle = service.battles.change(id, key, undone)
    return _changed(battle, " ".join(["Undone:", *(line.text for line in gone)]) if gone else "It is undone.")


@router.post("/{id}/redo")
def redo_event(service: Service, id: str, body: Redo, key: Key) -> Changed:
    """Puts back what the last undo took, unless something has been played since."""

    def redone(before: AnyBattle) -> AnyBattle:
        require_seen(before, body.revision, body.own)
        return before.redo(key)

    battle = service.battles.change(id, key, redone)
    entry = battle.latest
    if not isinstance(entry, Redone):
        return _changed(battle, "It is redone.")
    return _changed(battle, " ".join(["Redone:", *(line.text for line in _lines(battle, entry.numbers))]))
