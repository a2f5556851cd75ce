"""An open table as a scenario writes it. Inches from the south-west corner, x east and y north."""

import math
import re
from collections.abc import Iterator
from typing import Annotated

from pydantic import BeforeValidator, Field

from rearguard import limits
from rearguard.errors import Problem, quoted
from rearguard.model import Level, Model, Name, fold, up_to

Point = tuple[float, float]

_COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
INCH_MARKS = "\"'”“″’‘`\\"


def read_point(value: object) -> Point:
    """Reads `[24, 20]` or `24,20`."""
    parts = re.split(r"\s*[,;]\s*|\s+", value.strip(" []()")) if isinstance(value, str) else value
    try:
        if isinstance(parts, list | tuple):
            x, y = (float(str(part).rstrip(INCH_MARKS)) for part in parts)
            if math.isfinite(x + y):
                return x, y
    except ValueError:
        pass
    raise ValueError(f"{quoted(value)} is not a point. Write inches east and north as [24, 20].")


def point_label(at: Point) -> str:
    """Writes a point as near as a tape measures: '30.1, 14.8'."""
    return f"{round(at[0], 1) + 0:g}, {round(at[1], 1) + 0:g}"


def bearing(a: Point, b: Point) -> float:
    """Returns the compass degrees from `a` to `b`."""
    return math.degrees(math.atan2(b[0] - a[0], b[1] - a[1])) % 360


def compass(degrees: float) -> str:
    return _COMPASS[round(degrees / 45) % 8]


_UNMARKED = BeforeValidator(
    lambda value: value.strip().rstrip(INCH_MARKS) if isinstance(value, str) else value
)
Inches = Annotated[float, Field(ge=-2 * limits.TABLE_INCHES, le=2 * limits.TABLE_INCHES), _UNMARKED]
Length = Annotated[float, Field(gt=0, le=limits.TABLE_INCHES), _UNMARKED]
Diameter = Annotated[float, Field(ge=0, le=24), _UNMARKED]


class Area(Model):
    """A piece of terrain. It has exactly one of `rect`, `circle` and `polygon`."""

    kind: Annotated[str, BeforeValidator(lambda kind: fold(str(kind)))]
    name: Name | None = None
    rect: tuple[Inches, Inches, Inches, Inches] | None = Field(default=None, description="x0, y0, x1, y1")
    circle: tuple[Inches, Inches, Length] | None = Field(default=None, description="x, y, radius")
    polygon: tuple[tuple[Inches, Inches], ...] | None = Field(default=None, max_length=limits.POLYGON_CORNERS)
    level: Level | None = Field(default=None, description="Where none is given, that of the ground under it.")
    depth: int | None = Field(default=None, ge=0, le=limits.LEVEL, description="Of water.")
    height: Level | None = Field(default=None, description="Of a roof or a bridge's deck, above its level.")

    @property
    def common_name(self) -> str:
        """What a player calls its kind. Clear ground with a level is a hill or a hollow."""
        if self.kind == "clear" and self.level:
            return "hill" if self.level > 0 else "hollow"
        return self.kind

    @property
    def corners(self) -> tuple[Point, ...]:
        """A circle has the corners of the square around it."""
        if self.polygon is not None:
            return self.polygon
        x, y, radius = self.circle or (0, 0, 0)
        x0, y0, x1, y1 = self.rect or (x - radius, y - radius, x + radius, y + radius)
        return (x0, y0), (x1, y0), (x1, y1), (x0, y1)

    def faults(self) -> Iterator[Problem]:
        if sum(shape is not None for shape in (self.rect, self.circle, self.polygon)) != 1:
            yield Problem("Give this terrain one shape: rect, circle or polygon.")
        elif self.rect and (self.rect[0] == self.rect[2] or self.rect[1] == self.rect[3]):
            yield Problem("This covers no ground. Write two opposite corners: x0, y0, x1, y1.", ("rect",))
        elif self.polygon is not None:
            import shapely

            if len(set(self.polygon)) < 3:
                yield Problem("A polygon needs three corners or more.", ("polygon",))
            elif not shapely.is_valid(shapely.polygons(self.polygon)):
                yield Problem("Its outline crosses itself. List the corners in order.", ("polygon",))


class Table(Model):
    width: Length
    depth: Length
    terrain: Annotated[tuple[Area, ...], up_to(limits.TABLE_AREAS)] = ()

    def holds(self, at: Point) -> bool:
        return 0 <= at[0] <= self.width and 0 <= at[1] <= self.depth

    def off_map(self, at: Point) -> str:
        """Says why a point that is off the table is refused."""
        return f"{at[0]:g}, {at[1]:g} is off the table, which is {self.width:g} by {self.depth:g} inches."

    def faults(self) -> Iterator[Problem]:
        if sum(len(area.corners) for area in self.terrain) > limits.TABLE_CORNERS:
            yield Problem(f"There are more than the limit of {limits.TABLE_CORNERS:,} corners.", ("terrain",))

    def misfits(self) -> Iterator[Problem]:
        """Terrain may hang over the table's side, but not miss the table."""
        for index, area in enumerate(self.terrain):
            xs, ys = zip(*area.corners, strict=True)
            if max(xs) < 0 or max(ys) < 0 or min(xs) > self.width or min(ys) > self.depth:
                yield Problem(self.off_map((min(xs), min(ys))), ("table", "terrain", index))
