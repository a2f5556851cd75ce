"""Plays the Combat Phase of many games. Units attack one by one, and each sees the damage marked so far."""

from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from rearguard.alphastrike.card import MINIMAL
from rearguard.alphastrike.combat.rolls import points_of_attack
from rearguard.alphastrike.simulation.dice import Purpose
from rearguard.alphastrike.simulation.forms import NO_ATTACK, PHYSICAL, ways_to_hit
from rearguard.alphastrike.simulation.lines import ADJACENT, BLOCKED, COVERS, FARTHEST, outward
from rearguard.alphastrike.simulation.paths import STOOD
from rearguard.alphastrike.simulation.tables import hexes_apart
from rearguard.alphastrike.simulation.turn import TurnInPlay
from rearguard.geometry.hexfield import Array

_LOTS = 1 << 10
_WHOLE = 1 << 10
"""Shares are counted in so many parts, since whole numbers compare the same on every machine."""
_MORE_THAN_ANY_SHARE = 36 * _WHOLE + 1


class Shots(NamedTuple):
    """Holds the attack that one unit would make on each enemy, in columns, in each game, in rows."""

    attack: Array
    needs: Array
    half_points: Array


def combat_phase(turn: TurnInPlay) -> Iterator[None]:
    """Makes every unit's attack, and pauses after each."""
    able = turn.standing.on_field & (turn.setup.forms["needs"][turn.form, turn.moved, PHYSICAL] < NO_ATTACK)
    for attacker in range(able.shape[1]):
        if len(games := np.flatnonzero(able[:, attacker])):
            yield from _attack(turn, games, attacker)
            yield


def _attack(turn: TurnInPlay, games: Array, attacker: int) -> Iterator[None]:
    enemies = np.flatnonzero(turn.setup.hostile[attacker] & ~turn.setup.bailed_out)
    if not len(enemies):
        return
    shots = yield from _shots(turn, games, attacker, enemies)
    merit, enough = _merit(turn, games, attacker, enemies, shots)
    chosen = np.arange(len(games)), merit.argmax(axis=1)
    attack, needs = shots.attack[chosen], shots.needs[chosen]

    # Holding fire clears heat, which pays where the heat takes more than half of the chance to hit.
    heat = np.where(attack == PHYSICAL, 0, turn.position.heat[games, attacker])
    fires = (merit[chosen] > 0) & (2 * ways_to_hit(needs) >= ways_to_hit(needs - heat))
    if fires.any():
        targets = enemies[chosen[1][fires]]
        _resolve(turn, games[fires], attacker, targets, attack[fires], needs[fires], enough[chosen][fires])


def _shots(turn: TurnInPlay, games: Array, attacker: int, enemies: Array) -> Generator[None, None, Shots]:
    forms, lines, at = turn.setup.forms, turn.setup.map.lines, (games[:, None], enemies)
    own, theirs, moved = turn.form[games, attacker, None], turn.form[at], turn.moved[at]
    here, there = turn.position.cell[games, attacker, None], turn.position.cell[at]
    near = turn.standing.on_field[at] & (hexes_apart(turn.setup.map.grid, here, there) <= FARTHEST)
    facing = turn.stature(games[:, None], attacker), turn.stature(*at), there, near
    yield from lines.prepare(*facing)
    line = outward(lines.rows.at(lines.find(*facing), here))
    reach, cover = np.divmod(line, COVERS)
    own_move = turn.moved[games, attacker, None]

    def shots(attack: Array) -> Shots:
        needs = forms["needs"][own, own_move, attack] + forms["defence"][theirs, moved, attack] + cover
        half_points = forms["half_points"][own, enemies, attack]
        return Shots(attack, np.where(cover == BLOCKED, NO_ATTACK, needs), half_points)

    weapons = shots(np.maximum(reach, PHYSICAL + 1))
    if not (adjacent := (reach == ADJACENT) & (cover != BLOCKED)).any():
        return weapons
    physical = shots(np.full_like(reach, PHYSICAL))
    by_hand, by_weapons = (ways_to_hit(shot.needs) * shot.half_points for shot in (physical, weapons))
    strikes = adjacent & (by_hand > by_weapons)
    return Shots(*(np.where(strikes, *both) for both in zip(physical, weapons, strict=True)))


def _merit(
    turn: TurnInPlay, games: Array, attacker: int, enemies: Array, shots: Shots
) -> tuple[Array, Array]:
    """Ranks the targets, with 0 for no shot. Also returns the damage that would be enough for each.

    Targets rank by the side's priority, then by the share of enough that the shot should do, then by lot.
    """
    setup, states, at = turn.setup, turn.setup.states, (games[:, None], enemies)
    coming, ways = turn.coming[at], ways_to_hit(shots.needs).astype(np.int64)
    enough = states["to_destroy"][coming]
    if setup.finishes[attacker]:
        # A hit kills for certain, half the time (0* on a last point), or not at all.
        priority = ways * np.clip(shots.half_points - 2 * enough + 2, 0, 2)
    else:
        stopped = states["must_withdraw"][coming, int(turn.forced_withdrawal), 0]
        fights_on = turn.standing.fighting[at] & ~stopped
        # Last come the withdrawing units, and just before them any others that are out of the fight.
        priority = fights_on.astype(np.int64) + ~turn.standing.withdrawing[at]
        if turn.forced_withdrawal:
            enough = np.where(fights_on & ~setup.exempt[enemies], states["to_cripple"][coming], enough)
    enough = np.maximum(enough, 1)
    share = ways * np.minimum(shots.half_points.astype(np.int64) * _WHOLE // (2 * enough), _WHOLE)
    lots = turn.dice.below(_LOTS, Purpose.EQUAL_TARGETS)[at]
    merit = 1 + (priority * _MORE_THAN_ANY_SHARE + share) * _LOTS + lots
    worthwhile = (ways > 0) & (shots.half_points > 0) & ~states["destroyed"][coming]
    return np.where(worthwhile, merit, 0), enough


def _resolve(
    turn: TurnInPlay, games: Array, attacker: int, targets: Array, attacks: Array, needs: Array, enough: Array
) -> None:
    forms, units = turn.setup.forms, turn.setup.scenario.units
    columns = turn.form[games, attacker].tolist(), targets.tolist(), attacks.tolist()
    overheat = [0] * len(games)
    if units[attacker].overheat:
        overheat = [*map(forms.overheat_for, *columns, enough.tolist())]
    totals = turn.dice.two(Purpose.TO_HIT)[games, attacker]
    dice = turn.dice.one(Purpose.MINIMAL_DAMAGE)[games, attacker].tolist()
    damage = [*map(forms.damage, *columns, overheat)]
    turn.fired[games, attacker] = attacks != PHYSICAL
    turn.overheat[games, attacker] = overheat
    turn.attacked[games, attacker] = True

    if turn.journals is not None:
        for row, (game, target) in enumerate(zip(games.tolist(), targets.tolist(), strict=True)):
            moves = {"moved": turn.moved[game, attacker], "target_moved": turn.moved[game, target]}
            turn.record(
                game,
                "attack",
                unit=turn.name(attacker),
                target=turn.name(target),
                physical=bool(attacks[row] == PHYSICAL),
                overheat=overheat[row],
                rear=False,
                needs=int(needs[row]),
                dice=int(totals[row]),
                die=dice[row] if damage[row].points == MINIMAL else None,
                # A move is an event of its own, but standing still has to be said.
                **{key: "stood" for key, moved in moves.items() if moved == STOOD},
            )

    hits = np.flatnonzero(totals >= needs)
    rows, struck = hits.tolist(), (games[hits], targets[hits])
    points = [points_of_attack(units[columns[1][row]], damage[row].points, False, dice[row]) for row in rows]
    turn.heat_from_weapons[struck] += np.array([damage[row].heat for row in rows], np.intp)
    turn.damage(*struck, np.array(points, np.intp), totals[hits] == 12, source=attacker)
