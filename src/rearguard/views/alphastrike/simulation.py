"""Tells a simulation's results as a sentence, as tables for a terminal or a page, and as JSON."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from rearguard.alphastrike.simulation.results import Estimate, ForceResult, Results, Run, SideResult
from rearguard.reasons import counted, listed, some
from rearguard.views.data import Json, reasons_json
from rearguard.views.lines import FAINT, STRONG, WARNING, Line, columns

WITH, WITHOUT = "With the rule", "Without"

Measure = Literal["share", "count", "points"]


class Row(NamedTuple):
    """Holds one figure, with Forced Withdrawal and without it."""

    label: str
    measure: Measure
    on: Estimate
    off: Estimate


class Section(NamedTuple):
    heading: str
    rows: list[Row]


def figure(value: float, measure: Measure) -> str:
    if measure != "share":
        return f"{value:,.0f}" if measure == "points" else f"{value:,.1f}"
    # What is rare must not read as impossible, nor what is likely as certain.
    return "<1%" if 0 < value < 0.005 else ">99%" if 0.995 <= value < 1 else f"{value:.0%}"


def interval(estimate: Estimate, measure: Measure) -> str:
    _, low, high = estimate
    if measure == "share":
        return f"{math.floor(round(100 * low, 6))}-{math.ceil(round(100 * high, 6))}%"
    return f"{figure(low, measure)}-{figure(high, measure)}"


def setting_of(run: Run) -> str:
    return ", ".join(f"{key}={value}" for key, value in run.settings.items())


def sections(on: Run, off: Run) -> list[Section]:
    """Returns the figures of one setting, in the order that they are told."""
    wins = [Row(f"{side} wins", "share", on.sides[side].wins, off.sides[side].wins) for side in on.sides]
    outcome = [*wins, Row("Draws", "share", on.draws, off.draws), Row("Turns", "count", on.turns, off.turns)]
    losses = [Section(side, _losses(on.sides[side], off.sides[side])) for side in on.sides]
    return [Section("The battle", outcome), *losses]


def _losses(on: SideResult, off: SideResult) -> list[Row]:
    rows = [
        Row("Units destroyed", "count", on.destroyed, off.destroyed),
        Row("Units withdrawn", "count", on.withdrawn, off.withdrawn),
    ]
    if on.repair_cost.mean or off.repair_cost.mean:
        rows.append(Row("Repair bill", "points", on.repair_cost, off.repair_cost))
    return rows


def homecomings(on: Run, off: Run) -> list[Section]:
    """Returns each unit's chance of coming home, side by side."""
    found = {side: Section(f"Comes home, {side}", []) for side in on.sides}
    for name, unit in on.units.items():
        found[unit.side].rows.append(Row(name, "share", unit.home, off.units[name].home))
    return list(found.values())


def headline(results: Results) -> str:
    """Says what the games show. It claims a difference only where the intervals lie apart."""
    if len(results.pairs) > 1:
        # Where a game is over without the rule it is over with it too, so one sentence tells of both.
        over = [off if off.already_over else on for on, off in results.pairs if on.already_over]
        return " ".join([_of_the_settings([on for on, _ in results.pairs]), *_already_over(over)])
    on, off = results.pairs[0]
    if on.already_over:
        return " ".join([*_already_over([on]), f"Without the rule {_who_wins(off)}."])
    changes = []
    if on.turns.differs_from(off.turns):
        gap = on.turns.mean - off.turns.mean
        changes.append(f"makes the game {counted(abs(gap), 'turn')} {'longer' if gap > 0 else 'shorter'}")
    if on.total.home.differs_from(off.total.home):
        gap = on.total.home.mean - off.total.home.mean
        changes.append(f"brings {counted(abs(gap), 'more unit' if gap > 0 else 'fewer unit')} home")
    effect = listed(changes) or "makes no clear difference to its length or its losses"
    return f"With Forced Withdrawal {_who_wins(on)}, and the rule {effect}."


def _already_over(runs: Sequence[Run]) -> Iterator[str]:
    """Yields a sentence for each cause that has ended some of these runs before their first turn."""
    settings: dict[tuple[bool, str], list[str]] = {}
    for run in runs:
        settings.setdefault((run.forced_withdrawal, run.already_over), []).append(setting_of(run))
    for (forced_withdrawal, cause), named in settings.items():
        rule = "With Forced Withdrawal" if forced_withdrawal else "With the rule or without"
        where = f" at {some(named)}" if any(named) else ""
        yield f"{rule} the battle is over before it starts{where}: {cause}."


def _who_wins(run: Run) -> str:
    (best, first), (rival, second), *_ = sorted(run.sides.items(), key=lambda side: -side[1].wins.mean)
    shares = [figure(side.wins.mean, "share") for side in (first, second)]
    if run.draws.mean > 0.5:
        return f"{figure(run.draws.mean, 'share')} of games are drawn"
    if first.wins.differs_from(second.wins):
        return f"{best} is favoured, winning {shares[0]} of games to {rival}'s {shares[1]}"
    return f"neither {best} ({shares[0]} of games) nor {rival} ({shares[1]}) is clearly favoured"


def _of_the_settings(runs: Sequence[Run]) -> str:
    """Tells of the side that the settings name, or else of the first."""
    owners = {key.rpartition(".")[0].casefold() for key in runs[0].settings}
    side = next((side for side in runs[0].sides if side.casefold() in owners), next(iter(runs[0].sides)))
    worst, *_, best = sorted(runs, key=lambda run: run.sides[side].wins.mean)
    least, most = (figure(run.sides[side].wins.mean, "share") for run in (worst, best))
    if best.sides[side].wins.differs_from(worst.sides[side].wins):
        return (
            f"With Forced Withdrawal {side} wins most often at {setting_of(best)} ({most} of games), "
            f"and least often at {setting_of(worst)} ({least})."
        )
    shares = least if least == most else f"{least} to {most}"
    return f"With Forced Withdrawal {side} wins {shares} of games, and no setting is clearly better for it."


def basis(results: Results) -> str:
    """Says how many games the figures rest on."""
    games = f"{results.games:,} {'game' if results.games == 1 else 'games'} each way"
    if results.games < results.asked:
        games = f"So far {results.games:,} of {results.asked:,} games each way"
    return f"{games}, seed {results.seed}, with 95% intervals."


def simulation_lines(results: Results) -> Iterator[Line]:
    yield Line(headline(results), style=STRONG)
    yield Line(basis(results), style=WARNING if results.games < results.asked else FAINT)
    for on, off in results.pairs:
        yield Line()
        rows: list[Sequence[str]] = []
        for heading, figures in (*sections(on, off), *homecomings(on, off)):
            rows.append((heading, "", ""))
            rows += [
                (f"  {row.label}", _cell(row.on, row.measure), _cell(row.off, row.measure)) for row in figures
            ]
        if on.settings:
            yield Line(setting_of(on), style=STRONG)
        yield from columns(("", WITH, WITHOUT), rows)
    yield Line()
    yield Line(f"The model [{results.model[0].source}]", style=STRONG)
    yield from (Line(reason.text, "- ") for reason in results.model)


def _cell(estimate: Estimate, measure: Measure) -> str:
    return f"{figure(estimate.mean, measure)} ({interval(estimate, measure)})"


def simulation_json(results: Results) -> Json:
    return {
        "games": results.games,
        "games_asked": results.asked,
        "seed": results.seed,
        "summary": headline(results),
        "model": reasons_json(results.model),
        "runs": [_run_json(run) for run in results.runs],
    }


def _estimates_json(figures: SideResult | ForceResult) -> Json:
    return {name: estimate._asdict() for name, estimate in figures._asdict().items()}


def _run_json(run: Run) -> Json:
    return {
        "forced_withdrawal": run.forced_withdrawal,
        "settings": dict(run.settings),
        "turns": run.turns._asdict(),
        "draws": run.draws._asdict(),
        "sides": {side: _estimates_json(result) for side, result in run.sides.items()},
        "total": _estimates_json(run.total),
        "units": {
            name: {"side": unit.side, "home": unit.home._asdict(), "fates": dict(unit.fates)}
            for name, unit in run.units.items()
        },
        "falls": [
            {"side": side, "at": list(at), "units": units}
            for side, hexes in run.falls.items()
            for at, units in hexes.items()
        ],
    }
