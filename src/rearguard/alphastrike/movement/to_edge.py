"""A withdrawal with no battlefield, from the inches of Move that a player has measured to the edge."""

from rearguard.alphastrike.movement.planner import MINIMUM_MOVE, Speed
from rearguard.alphastrike.ruling import Move


def count_down(to_edge: float, speed: Speed) -> tuple[Move, ...] | None:
    """Returns one move for each turn to the edge, or None if the unit cannot get there."""
    moves: list[Move] = []
    while to_edge > 0:
        allowance = speed.later if moves else speed.first
        walk = min(max(allowance.ground, MINIMUM_MOVE) if allowance.ground else 0, to_edge)
        cost = max(walk, min(allowance.jump, to_edge))
        if moves and not cost:
            return None
        to_edge = round(to_edge - cost, 6)
        mode = "jump" if cost > walk else speed.on_foot if cost else "ground"
        moves.append(Move(mode, cost, (), to_edge=to_edge))
    return tuple(moves)
