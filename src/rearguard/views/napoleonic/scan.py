"""Shows a scan as JSON, as text with a row for each hex, and as marks for a picture."""

import math
from collections.abc import Iterator, Sequence

from rearguard.geometry.hexes import Hex
from rearguard.napoleonic.ruling import Losses
from rearguard.napoleonic.scan import NEAR, Danger
from rearguard.napoleonic.scenario import Scenario
from rearguard.reasons import counted
from rearguard.views.data import Json
from rearguard.views.lines import BAD, FAINT, MOST_IN_FULL, STRONG, Line, columns
from rearguard.views.napoleonic.rulings import losses_json, ruling_json, setting
from rearguard.views.napoleonic.seal import seal_json

BADGES = "A badge is how many more enemy units would seal a unit in that hex; - if none would."
_HEADINGS = "Open: hexes. Enemy: hexes away. To seal: how many more enemy units it takes."


def scan_json(scenario: Scenario, dangers: Sequence[Danger]) -> Json:
    stacks = [
        {"hex": list(at), "units": [danger.unit.name for danger in stack], **losses_json(captured(stack))}
        for at, stack in by_hex(dangers).items()
    ]
    return {
        "rules": scenario.rules,
        "rulings": [_danger_json(danger) for danger in dangers],
        "stacks": stacks,
    }


def by_hex(dangers: Sequence[Danger]) -> dict[Hex, list[Danger]]:
    """Groups the units by hex. A hex is ranked by its most endangered unit."""
    stacks: dict[Hex, list[Danger]] = {}
    for danger in dangers:
        stacks.setdefault(danger.unit.at, []).append(danger)
    return stacks


def captured(dangers: Sequence[Danger]) -> Losses:
    return Losses.total(danger.ruling.captured for danger in dangers)


def _danger_json(danger: Danger) -> Json:
    return ruling_json(danger.ruling) | {
        "side": danger.unit.side,
        "nearest_enemy": danger.nearest_enemy,
        "needed": danger.seal.needed,
        "seal": seal_json(danger.seal),
        "saving_facing": danger.saving_facing,
    }


def worst(dangers: Sequence[Danger], top: int | None) -> list[Danger]:
    """Returns the first `top` units, taking those far from the enemy only when the others run out."""
    chosen = {danger.unit.name for danger in sorted(dangers, key=lambda danger: not danger.pressed)[:top]}
    return [danger for danger in dangers if danger.unit.name in chosen]


def scan_lines(scenario: Scenario, dangers: Sequence[Danger], top: int | None = None) -> Iterator[Line]:
    """Tabulates the hexes of the `top` most endangered units, those far from the enemy apart, and sums up."""
    stacks = by_hex(dangers)
    shown = [stacks[at] for at in by_hex(worst(dangers, top))]
    pressed = [stack for stack in shown if stack[0].pressed]
    far = [stack for stack in shown if not stack[0].pressed]
    if pressed:
        header, *rows = _table(scenario, pressed)
        if lost := sum(not danger.ruling.to for stack in far for danger in stack):
            aside = f"Also eliminated, but far from the enemy and listed below: {_batteries_or_wagons(lost)}."
            rows.insert(sum(not stack[0].ruling.to for stack in pressed), Line(aside, style=FAINT))
        yield from (header, *rows, Line())
    if far:
        yield Line(f"More than {NEAR} hexes from the enemy", style=STRONG)
        yield from (*_table(scenario, far), Line())
    yield Line(summary(scenario, dangers), style=STRONG)
    if pressed and len(shown) > MOST_IN_FULL:
        first = pressed[0][0].unit
        yield Line(
            f"Most in danger, at the top of the list: {first.name}, at {scenario.map.label(first.at)}."
        )
    if shown:
        yield Line(_HEADINGS, style=FAINT)


def _table(scenario: Scenario, stacks: Sequence[Sequence[Danger]]) -> Iterator[Line]:
    names = ("Hex", "If it lost", "Open", "Enemy", "To seal", "Units")
    header, *rows = columns(names, (_row(scenario, stack) for stack in stacks))
    yield header
    for stack, row in zip(stacks, rows, strict=True):
        yield row if stack[0].ruling.to else row._replace(lead_style=BAD)


def summary(scenario: Scenario, dangers: Sequence[Danger]) -> str:
    cut_off = sum(danger.cut_off for danger in dangers)
    cannot_retreat = sum(not danger.unit.can_retreat for danger in dangers)
    guns = f", and {_batteries_or_wagons(cannot_retreat)} cannot retreat at all" if cannot_retreat else ""
    near = sum(danger.nearest_enemy is not None for danger in dangers)
    lost = f" ({captured([danger for danger in dangers if danger.cut_off])})" if cut_off else ""
    return (
        f"{counted(len(dangers), 'unit')}, {near} within {NEAR} hexes of the enemy. "
        f"{cut_off or 'None'} would be cut off{lost}{guns}. {setting(scenario)}."
    )


def _batteries_or_wagons(count: int) -> str:
    return counted(count, "unlimbered battery or wagon", "unlimbered batteries or wagons")


def badges(dangers: Sequence[Danger]) -> dict[Hex, str]:
    """Gives each hex the least that it takes to seal one of its units, with those nearest the enemy first.

    A picture shows the hexes with badges, so units far from the enemy get one only if all are that far.
    """
    dangers = [danger for danger in dangers if danger.pressed] or dangers
    stacks: dict[Hex, list[int]] = {}
    for danger in sorted(dangers, key=lambda danger: danger.nearest_enemy or math.inf):
        needs = stacks.setdefault(danger.unit.at, [])
        if danger.seal.needed is not None:
            needs.append(danger.seal.needed)
    return {at: str(min(needs, default="-")) for at, needs in stacks.items()}


def fate(stack: Sequence[Danger]) -> str:
    """Says in a few words what would become of a stack."""
    ends = {danger.ruling.chosen.label for danger in stack if danger.ruling.chosen}
    if lost := sum(not danger.ruling.to for danger in stack):
        return f"loses {lost} of {len(stack)}" if ends else "eliminated"
    return f"to {ends.pop()}" if len(ends) == 1 else f"to {len(ends)} hexes"


def to_seal(stack: Sequence[Danger]) -> str:
    """Gives the least and the most that it takes to seal one unit of a stack."""
    needs = sorted({danger.seal.needed for danger in stack if danger.seal.needed is not None})
    if not needs:
        return "no seal"
    if any(danger.seal.needed is None for danger in stack):
        return f"{needs[0]}, part"
    return str(needs[0]) if len(needs) == 1 else f"{needs[0]} to {needs[-1]}"


def _row(scenario: Scenario, stack: Sequence[Danger]) -> tuple[str, ...]:
    first = stack[0]
    about = ", ".join(f"{one.unit.name} ({one.unit.side}, {one.unit.description})" for one in stack)
    if not first.ruling.to:
        about += f". Captured: {captured(stack)}."
    for danger in stack:
        if danger.saving_facing:
            about += f" Facing {danger.saving_facing} would save {danger.unit.name if stack[1:] else 'it'}."
    return (
        scenario.map.label(first.unit.at),
        fate(stack),
        str(min(len(danger.ruling.open) for danger in stack)),
        str(first.nearest_enemy or "far"),
        to_seal(stack),
        about,
    )
