"""A scan, as JSON, as text, and as marks for a picture."""

import math
from collections.abc import Iterator, Sequence

from rearguard.geometry.hexes import Hex, label
from rearguard.napoleonic.scan import NEAR, Danger
from rearguard.napoleonic.scenario import Scenario
from rearguard.reasons import counted
from rearguard.views.data import Json
from rearguard.views.lines import BAD, FAINT, MOST_IN_FULL, STRONG, Line, columns
from rearguard.views.napoleonic.rulings import ruling_json, setting
from rearguard.views.napoleonic.seal import seal_json

BADGES = "A badge is how many more enemy units would seal a unit in that hex; - if none would."
_HEADINGS = "Open: hexes. Enemy: hexes away. To seal: how many more enemy units it takes."


def scan_json(scenario: Scenario, dangers: Sequence[Danger]) -> Json:
    return {"rules": scenario.rules, "rulings": [_danger_json(danger) for danger in dangers]}


def _danger_json(danger: Danger) -> Json:
    return ruling_json(danger.ruling) | {
        "side": danger.unit.side,
        "nearest_enemy": danger.nearest_enemy,
        "needed": danger.seal.needed,
        "seal": seal_json(danger.seal),
        "saving_facing": danger.saving_facing,
    }


def worst(dangers: Sequence[Danger], top: int | None) -> list[Danger]:
    """The first `top`, taking those far from the enemy only when the others run out."""
    chosen = {danger.unit.name for danger in sorted(dangers, key=lambda danger: not danger.pressed)[:top]}
    return [danger for danger in dangers if danger.unit.name in chosen]


def scan_lines(scenario: Scenario, dangers: Sequence[Danger], top: int | None = None) -> Iterator[Line]:
    """A table of the `top` most endangered, with those far from the enemy apart; and a summary of all."""
    shown = worst(dangers, top)
    pressed, far = ([danger for danger in shown if danger.pressed == near] for near in (True, False))
    if pressed:
        header, *rows = _table(pressed)
        if rooted := sum(not danger.ruling.to for danger in far):
            aside = f"Also eliminated, but far from the enemy and listed below: {_guns(rooted)}."
            rows.insert(sum(not danger.ruling.to for danger in pressed), Line(aside, style=FAINT))
        yield from (header, *rows, Line())
    if far:
        yield Line(f"More than {NEAR} hexes from the enemy", style=STRONG)
        yield from (*_table(far), Line())
    yield Line(summary(scenario, dangers), style=STRONG)
    if pressed and len(shown) > MOST_IN_FULL:
        first = pressed[0].unit
        yield Line(f"Most in danger, at the top of the list: {first.name}, at {label(first.at)}.")
    if shown:
        yield Line(_HEADINGS, style=FAINT)


def _table(dangers: Sequence[Danger]) -> Iterator[Line]:
    header, *rows = columns(("Hex", "If it lost", "Open", "Enemy", "To seal", "Unit"), map(_row, dangers))
    yield header
    for danger, row in zip(dangers, rows, strict=True):
        yield row if danger.ruling.to else row._replace(lead_style=BAD)


def summary(scenario: Scenario, dangers: Sequence[Danger]) -> str:
    cut_off = sum(danger.cut_off for danger in dangers)
    rooted = sum(not danger.unit.can_retreat for danger in dangers)
    guns = f", and {_guns(rooted)} cannot retreat at all" if rooted else ""
    near = sum(danger.nearest_enemy is not None for danger in dangers)
    return (
        f"{counted(len(dangers), 'unit')}, {near} within {NEAR} hexes of the enemy. "
        f"{cut_off or 'None'} would be cut off{guns}. {setting(scenario)}."
    )


def _guns(count: int) -> str:
    return counted(count, "unlimbered battery or wagon", "unlimbered batteries or wagons")


def badges(dangers: Sequence[Danger]) -> dict[Hex, str]:
    """For each hex, the least that it takes to seal one of its units; those nearest the enemy first.

    A picture shows the hexes with badges, so units far from the enemy get one only if all are that far.
    """
    dangers = [danger for danger in dangers if danger.pressed] or dangers
    stacks: dict[Hex, list[int]] = {}
    for danger in sorted(dangers, key=lambda danger: danger.nearest_enemy or math.inf):
        needs = stacks.setdefault(danger.unit.at, [])
        if danger.seal.needed is not None:
            needs.append(danger.seal.needed)
    return {at: str(min(needs, default="-")) for at, needs in stacks.items()}


def _row(danger: Danger) -> tuple[str, ...]:
    unit, ruling = danger.unit, danger.ruling
    about = f"{unit.name} ({unit.side}, {unit.description})"
    if danger.saving_facing:
        about += f". Facing {danger.saving_facing} would save it."
    return (
        label(unit.at),
        f"to {label(ruling.to)}" if ruling.to else "eliminated",
        str(len(ruling.open)),
        str(danger.nearest_enemy or "far"),
        "no seal" if danger.seal.needed is None else str(danger.seal.needed),
        about,
    )
