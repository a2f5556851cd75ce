"""Writes odds as JSON, and as bars in the terminal."""

from collections.abc import Iterator, Mapping, Sequence

from rearguard.alphastrike.card import damage_label
from rearguard.alphastrike.odds import LEAST_SHOWN, Escape, Fates, Odds, Shot, percent
from rearguard.alphastrike.ruling import Pace
from rearguard.reasons import listed
from rearguard.views.data import Json, reasons_json
from rearguard.views.lines import BAD, FAINT, GOOD, STRONG, WARNING, Line, columns, reason_line

_BAR = 20
_STYLES = {
    "fighting": GOOD,
    "escaped": GOOD,
    "crippled": WARNING,
    "immobilized": WARNING,
    "cut off": WARNING,
    "destroyed": BAD,
}


def odds_json(found: Odds | Escape) -> Json:
    if isinstance(found, Escape):
        return {
            "unit": found.unit,
            "pursuers": list(found.pursuers),
            "unopposed": found.unopposed,
            "paces": {pace: turns and _pace_json(turns) for pace, turns in found.paces.items()},
            "model": reasons_json(found.model),
        }
    return {
        "unit": found.unit,
        "fighting": found.fighting,
        "crippled": found.crippled,
        "destroyed": found.destroyed,
        "crippled_by": dict(found.crippled_by),
        "destroyed_by": dict(found.destroyed_by),
        "shots": [_shot_json(shot) for shot in found.shots],
        "reasons": reasons_json(found.reasons),
    }


def _pace_json(turns: Sequence[Fates]) -> Json:
    by_turn = [{"turn": turn, **fates._asdict()} for turn, fates in enumerate(turns, 1)]
    return {**turns[-1]._asdict(), "turns": by_turn}


def _shot_json(shot: Shot) -> Json:
    return {
        "attacker": shot.attacker,
        "damage": damage_label(shot.damage),
        "needs": shot.needs,
        "rear": shot.rear,
        "chance": shot.chance,
        "heat": shot.heat,
        "notes": list(shot.notes),
        "modifiers": [line._asdict() for line in shot.modifiers],
    }


def fire_outcomes(found: Odds) -> list[tuple[str, float, Mapping[str, float]]]:
    """Returns each outcome with its chance, and the chances of its causes."""
    tests = {f"by the {test} test": chance for test, chance in found.crippled_by.items() if chance}
    return [
        ("fighting", found.fighting, {}),
        ("crippled", found.crippled, tests),
        ("destroyed", found.destroyed, found.destroyed_by),
    ]


def chances(fates: Fates) -> dict[str, float]:
    """Returns the chance of each fate, under the words that a player reads."""
    return {
        name.replace("_", " "): chance for name, chance in fates._asdict().items() if name != "damage_dealt"
    }


def dealt_back(fates: Fates) -> str:
    return f"{fates.damage_dealt:.1f} expected damage dealt back" if fates.damage_dealt else "no return fire"


def _telling_turns(turns: Sequence[Fates]) -> Iterator[tuple[str, Fates]]:
    """Yields each turn with its number, until too little is left to happen for a percentage to show."""
    for turn, fates in enumerate(turns, 1):
        yield str(turn), fates
        if fates.under_way < LEAST_SHOWN:
            return


def odds_lines(found: Odds | Escape) -> Iterator[Line]:
    yield Line(str(found), style=STRONG)
    yield from _escape_lines(found) if isinstance(found, Escape) else _fire_lines(found)


def _bar(name: str, chance: float) -> Line:
    marks = "#" * round(chance * _BAR)
    return Line(marks, f"  {name:<12}{percent(chance):>7}  ", _STYLES.get(name, ""))


def _fire_lines(found: Odds) -> Iterator[Line]:
    yield Line()
    for name, chance, causes in fire_outcomes(found):
        yield _bar(name, chance)
        for cause, share in causes.items():
            yield Line(cause, f"{percent(share):>21}  ", FAINT, FAINT)
    yield Line()
    for number, shot in enumerate(found.shots, 1):
        by = f"{shot.attacker}: " if shot.attacker else ""
        lead = f"  Shot {number:<{len(str(len(found.shots)))}}  "
        yield Line(f"{by}{shot}; it hits {percent(shot.chance)} of the time", lead, lead_style=STRONG)
        for index, line in enumerate(shot.modifiers):
            value = f"{line.value:+}" if index else str(line.value)
            yield Line(line.text, f"{value:>{len(lead) + 2}}  ", source=line.source)
        for note in shot.notes:
            yield Line(note, " " * (len(lead) + 4), FAINT)
    for reason in found.reasons:
        yield reason_line(reason)


def _escape_lines(found: Escape) -> Iterator[Line]:
    if found.unopposed:
        return
    if found.pursuers:
        yield Line(f"Pursued by {listed(found.pursuers)}.")
    for pace, turns in found.paces.items():
        if turns:
            yield Line()
            yield from _pace_lines(pace, turns)
        elif pace != "jump":
            yield Line(f"At {pace} pace it has no safe route.")
    yield Line()
    yield Line("The model:", style=STRONG)
    for reason in found.model:
        yield reason_line(reason, "  - ")


def _pace_lines(pace: Pace, turns: Sequence[Fates]) -> Iterator[Line]:
    end = turns[-1]
    yield Line(f"At {pace} pace, with {dealt_back(end)}:", style=STRONG)
    outcomes = {
        name: chance
        for name, chance in chances(end).items()
        if chance or name not in ("cut off", "under way")
    }
    for name, chance in outcomes.items():
        yield _bar(name, chance)
    ends = [name for name in outcomes if name != "under way"]
    rows = [
        (turn, *(percent(chances(fates)[name]) for name in ends), f"{fates.damage_dealt:.1f}")
        for turn, fates in _telling_turns(turns)
    ]
    titles = (name.replace("immobilized", "immobile").capitalize() for name in ends)
    yield Line()
    yield from columns(("Turn", *titles, "Dealt"), rows, "  ")
