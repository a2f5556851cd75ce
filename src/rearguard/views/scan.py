"""A scan, as JSON, as text, and as marks for a picture."""

import math
from collections.abc import Iterator, Sequence

from rearguard.geometry.hexes import Hex, label
from rearguard.napoleonic.scan import NEAR, Danger
from rearguard.napoleonic.scenario import Scenario
from rearguard.reasons import counted
from rearguard.views.data import Json
from rearguard.views.lines import BAD, FAINT, STRONG, Line, columns
from rearguard.views.napoleonic import ruling_json, setting
from rearguard.views.seal import seal_json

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


def scan_lines(scenario: Scenario, dangers: Sequence[Danger], top: int | None = None) -> Iterator[Line]:
    """A table of the `top` most endangered, and a summary of them all."""
    if shown := dangers[:top]:
        header, *rows = columns(("Hex", "If it lost", "Open", "Enemy", "To seal", "Unit"), map(_row, shown))
        yield header
        for danger, row in zip(shown, rows, strict=True):
            yield row if danger.ruling.to else row._replace(lead_style=BAD)
        yield Line()
    yield Line(summary(scenario, dangers), style=STRONG)
    if shown:
        yield Line(_HEADINGS, style=FAINT)


def summary(scenario: Scenario, dangers: Sequence[Danger]) -> str:
    lost = [danger for danger in dangers if not danger.ruling.to]
    rooted = sum(not danger.unit.can_retreat for danger in lost)
    guns = f" ({rooted} as unlimbered guns or wagons)" if rooted else ""
    near = sum(danger.nearest_enemy is not None for danger in dangers)
    return (
        f"{counted(len(dangers), 'unit')}, {near} within {NEAR} hexes of the enemy. "
        f"{len(lost) or 'None'} would be eliminated{guns}. {setting(scenario)}."
    )


def badges(dangers: Sequence[Danger]) -> dict[Hex, str]:
    """For each hex, the least that it takes to seal one of its units; those nearest the enemy first."""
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
