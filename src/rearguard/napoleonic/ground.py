"""The ground stops some kinds of unit at some hexes and hexsides."""

from itertools import repeat

from rearguard.geometry.hexes import Hex, neighbours
from rearguard.napoleonic.scenario import Scenario
from rearguard.napoleonic.series import BRIDGES, HEXSIDES, KINDS, TERRAIN, HexsideRule, Kind

_CLEAR = ("clear",)


class Ground:
    """This is a map indexed by hex and by hexside, with the scenario's tables of what is closed."""

    def __init__(self, scenario: Scenario) -> None:
        self.map = scenario.map
        self.levels: dict[Hex, int] = {}
        for level, hexes in self.map.levels.items():
            self.levels.update(zip(hexes, repeat(level)))
        closed_to = {**TERRAIN, **{name: rule.closed_to for name, rule in scenario.terrain.items()}}
        self._closed = {kind: {name for name in closed_to if kind in closed_to[name]} for kind in KINDS}
        self._hexside_rules = {
            kind: scenario.hexsides.get(kind) or HexsideRule(closed_to=HEXSIDES[kind])
            for kind in self.map.hexsides
        }
        self._terrain: dict[Hex, tuple[str, ...]] = {}
        for kind, hexes in self.map.terrain.items():
            alone = (kind,)
            for at in hexes:
                if kind not in (kinds := self._terrain.setdefault(at, alone)):
                    self._terrain[at] = (*kinds, kind)
        self._spans: dict[Hex, set[Hex]] = {}
        for kind, axis in BRIDGES.items():
            for at in self.map.terrain.get(kind, ()):
                self._spans.setdefault(at, set()).update(neighbours(at)[direction] for direction in axis)
                self._terrain[at] = tuple(other for other in self._terrain[at] if other != "water")
        self._hexsides: dict[tuple[Hex, Hex], tuple[str, ...]] = {}
        for kind, sides in self.map.hexsides.items():
            for a, b in sides:
                if kind not in (known := self._hexsides.get((a, b), ())):
                    self._hexsides[a, b] = self._hexsides[b, a] = (*known, kind)

    def terrain(self, at: Hex) -> tuple[str, ...]:
        """Returns the kinds of terrain in a hex. The water under a bridge is left out."""
        return self._terrain.get(at, _CLEAR)

    def hexside(self, a: Hex, b: Hex) -> tuple[str, ...]:
        """Returns the features on the hexside between two neighbouring hexes."""
        return self._hexsides.get((a, b), ())

    def features(self, start: Hex, at: Hex) -> tuple[str, ...]:
        """Names what a step from `start` to `at` crosses and enters, apart from clear ground."""
        names = [f"{feature} hexside" for feature in self.hexside(start, at)]
        for kind in self.terrain(at):
            if kind != "clear":
                names.append("bridge" if kind in BRIDGES else kind)
        return tuple(names)

    def is_bridge(self, at: Hex) -> bool:
        return at in self._spans

    def climb(self, start: Hex, at: Hex) -> int:
        """Returns the levels that a step from `start` to `at` climbs. Going down counts as none."""
        return max(self.levels.get(at, 0) - self.levels.get(start, 0), 0)

    def is_crossed(self, feature: str, a: Hex, b: Hex) -> bool:
        """Says whether a road or the like leads over this feature of the hexside."""
        return any(other in self._hexside_rules[feature].unless for other in self.hexside(a, b))

    def admits(self, kind: Kind, at: Hex) -> bool:
        """Says whether `at` is on the map, and this kind of unit can enter its terrain."""
        return self.map.holds(at) and self._closed[kind].isdisjoint(self.terrain(at))

    def forbids(self, kind: Kind, at: Hex) -> list[str]:
        """Returns the terrain in `at` that this kind of unit cannot enter."""
        return [terrain for terrain in self.terrain(at) if terrain in self._closed[kind]]

    def barriers(self, kind: Kind, start: Hex, at: Hex) -> list[str]:
        """Names all that keeps this kind of unit from stepping from `start` to `at`."""
        barriers = self.forbids(kind, at)
        for feature in self.hexside(start, at):
            if kind in self._hexside_rules[feature].closed_to and not self.is_crossed(feature, start, at):
                barriers.append(f"the {feature} hexside")
        off_the_span = (at in self._spans and start not in self._spans[at]) or (
            start in self._spans and at not in self._spans[start]
        )
        if off_the_span and not barriers and "water" in self._closed[kind]:
            barriers.append("the water beside the bridge")
        return barriers
