"""The movement table says what a step and a turn cost each arm. A scenario may change any figure."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field

from rearguard.errors import quoted
from rearguard.geometry.hexmap import BY_KIND
from rearguard.model import Model, fold, trusted

Arm = Literal["line", "column", "cavalry", "artillery", "wagon"]
"""An arm is one column of the movement table."""
ARMS: tuple[Arm, ...] = get_args(Arm)

MOST_POINTS = 99


def _read_cost(value: object) -> object:
    text = fold(str(value))
    if text in ("closed", "-"):
        return "closed"
    if not (text.isdecimal() and len(text) < 9 and int(text) <= MOST_POINTS):
        raise ValueError(
            f"It must be a whole number from 0 to {MOST_POINTS}, or closed, not {quoted(value)}."
        )
    return int(text)


Cost = Annotated[int | Literal["closed"], BeforeValidator(_read_cost, json_schema_input_type=int | str)]


class Costs(Model):
    """This is one row of the movement table. An arm that is not given keeps the series' figure."""

    line: Cost | None = None
    column: Cost | None = None
    cavalry: Cost | None = None
    artillery: Cost | None = None
    wagon: Cost | None = None

    def over(self, usual: "Costs") -> "Costs":
        """Returns this row, with its gaps filled from `usual`."""
        return trusted(usual, **{arm: cost for arm, cost in self if cost is not None})


def _read_row(value: object) -> object:
    return value if isinstance(value, dict | Costs) else dict.fromkeys(ARMS, _read_cost(value))


Row = Annotated[Costs, BeforeValidator(_read_row, json_schema_input_type=Costs | int | str)]
Rows = Annotated[dict[str, Row], BY_KIND]


class Movement(Model):
    """These are changes to the series' movement table. One figure in place of a row stands for every arm."""

    allowance: Row = Field(default_factory=Costs)
    turn: Row = Field(default_factory=Costs, description="To turn one step.")
    about_face: Row = Field(default_factory=Costs)
    terrain: Rows = Field(default={}, description="To enter a hex, by its kind.")
    roads: Rows = Field(default={}, description="To step along a road, by its kind. Closed means of no use.")
    hexsides: Rows = Field(default={}, description="Added for crossing a hexside, by its kind.")
    climb: Row = Field(default_factory=Costs, description="Added for each level climbed.")
    rear: Row = Field(default_factory=Costs, description="Added for a step to the rear.")
    disordered: float | None = Field(
        default=None, ge=0, le=1, description="The share of its allowance that a disordered unit keeps."
    )

    def over(self, usual: Self) -> Self:
        """Returns the table `usual`, with these changes made."""
        table: dict[str, Any] = {}
        for name, change in self:
            if isinstance(change, Costs):
                table[name] = change.over(getattr(usual, name))
            elif isinstance(change, dict):
                rows = getattr(usual, name)
                table[name] = rows | {kind: row.over(rows.get(kind, Costs())) for kind, row in change.items()}
            elif change is not None:
                table[name] = change
        return trusted(usual, **table)


def _row(figures: str) -> Costs:
    row: dict[str, Any] = {arm: _read_cost(cost) for arm, cost in zip(ARMS, figures.split(), strict=True)}
    return Costs.model_construct(**row)


def _rows(figures: Mapping[str, str]) -> dict[str, Costs]:
    return {kind: _row(row) for kinds, row in figures.items() for kind in kinds.split()}


# The figures of each row are for line, column, cavalry, limbered artillery and wagon.
WATERLOO = Movement.model_construct(
    allowance=_row("10 10 14 10 10"),
    turn=_row("2 2 3 2 0"),
    about_face=_row("1 1 3 4 0"),
    terrain=_rows(
        {
            "clear": "3 2 2 2 3",
            "forest woods": "5 5 6 8 8",
            "orchard": "3 3 4 6 6",
            "marsh": "4 4 8 - -",
            "building": "2 2 2 2 3",
            "chateau": "2 2 - 2 3",
            "village": "4 2 4 4 4",
            "rough": "3 3 3 4 4",
            "field": "3 3 3 3 5",
            "bridge-n bridge-ne bridge-se": "1 1 1 1 1",
        }
    ),
    roads=_rows({"road pike": "- 1 1 1 1", "path rail": "- 2 2 2 2"}),
    hexsides=_rows({"stream hedge gate": "1 1 2 2 2", "wall": "2 2 4 6 6", "embankment fort": "2 2 4 6 6"}),
    climb=_row("1 1 1 2 2"),
    rear=_row("1 1 1 1 0"),
    disordered=2 / 3,
)
BRISTOE_STATION = Movement.model_construct(
    allowance=_row("12 12 24 12 10"),
    turn=WATERLOO.turn,
    about_face=_row("2 2 2 2 0"),
    terrain=WATERLOO.terrain
    | _rows(
        {
            "clear": "2 2 2 2 2",
            "forest woods": "5 4 6 8 8",
            "village": "4 1 2 2 2",
            "rough": "4 4 6 - -",
            "field": "2 2 3 2 2",
        }
    ),
    roads=WATERLOO.roads,
    hexsides=WATERLOO.hexsides | _rows({"wall": "1 1 2 6 6", "embankment fort": "2 2 3 6 6"}),
    climb=_row("1 1 2 2 2"),
    rear=_row("0 0 0 0 0"),
    disordered=1 / 2,
)
