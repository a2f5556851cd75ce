"""What is printed on a unit's card, and how it is written down."""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from rearguard.errors import printable, quoted
from rearguard.geometry.table import INCH_MARKS
from rearguard.model import Piece, keyword

UnitType = Literal[
    "BM", "IM", "PM", "CV", "SV", "BA", "CI", "AF", "CF", "SC", "DS", "DA", "JS", "WS", "SS", "BD"
]
Family = Literal["mech", "protomech", "vehicle", "infantry", "fighter", "building"]
FAMILIES: dict[UnitType, Family] = {
    "BM": "mech",
    "IM": "mech",
    "PM": "protomech",
    "CV": "vehicle",
    "SV": "vehicle",
    "BA": "infantry",
    "CI": "infantry",
    "BD": "building",
}

MINIMAL = 0.5
"""The damage value `0*`: less than 1, and not 0."""

_THRUST = ("a", "p", "i", "k")
_RATE = re.compile(r"(\d{1,3}(?:\.\d{1,2})?)(w\([bm]\)|q[tw]|[fmtwhvgnsjapik])?")
_NOISE = re.compile(f"[\\s{re.escape(INCH_MARKS)}]")
_TMM_STEPS = (5, 9, 13, 19, 35)


class Rate(NamedTuple):
    """One Move value and its letter."""

    inches: float
    letter: str

    def __str__(self) -> str:
        return f"{self.inches:g}" + ("" if self.letter in _THRUST else '"') + self.letter


@lru_cache(maxsize=1024)
def rates(move: str) -> tuple[Rate, ...]:
    """Returns the values of a Move as written, such as `10"/6"j`."""
    found = [_RATE.fullmatch(part) for part in _NOISE.sub("", move).lower().split("/")]
    values = tuple(Rate(float(part[1]), part[2] or "") for part in found if part)
    if len(values) != len(found) or len(values) > 3 or any(rate.letter == "" for rate in values[1:]):
        raise ValueError(f'{quoted(move)} is not a Move. Write it as on the card: 8", 8"j, 10"/6"j or 12"h.')
    return values


@lru_cache(maxsize=4096)
def damage_values(damage: str) -> tuple[float, ...]:
    """Returns Short, Medium, Long and perhaps Extreme, from `3/3/0*`."""
    parts = [part.strip() for part in damage.split("/")]
    if len(parts) not in (3, 4) or not all(re.fullmatch(r"[1-9]\d{0,2}|0\*?|[-–—]", part) for part in parts):
        dated = re.search(r"\d{4}|[A-Za-z]{3}|\b0\d", damage)
        cure = (
            "If a spreadsheet made it a date, format the column as text and type it again." if dated else ""
        )
        raise ValueError(f"{quoted(damage)} is not damage at Short/Medium/Long, as in 3/3/0*. {cure}".strip())
    return tuple(MINIMAL if part == "0*" else int(part) if part.isdecimal() else 0 for part in parts)


def damage_label(value: float) -> str:
    return "0*" if value == MINIMAL else str(int(value))


def _read_move(value: object) -> str:
    return _as_printed(str(value))


@lru_cache(maxsize=1024)
def _as_printed(move: str) -> str:
    return "/".join(map(str, rates(move)))


def _read_damage(value: object) -> str:
    text = "/".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    return "/".join(map(damage_label, damage_values(text)))


def _read_abilities(value: object) -> tuple[str, ...]:
    # A list may have been split inside brackets, as YAML splits [TUR(2/2/0,IF1)], so it is joined first.
    parts: list[Any] = list(value) if isinstance(value, list | tuple) else [value]
    if not all(isinstance(part, str) for part in parts) or sum(map(len, parts)) > 2000:
        raise ValueError("Write the abilities as on the card, such as: CASE, IF1.")
    return _split_abilities(",".join(parts))


@lru_cache(maxsize=4096)
def _split_abilities(text: str) -> tuple[str, ...]:
    # A space parts two abilities, as in CASE IF1, but not one from its rating, as in JMPS 1 or CASE II.
    parted = re.sub(r"\s*;\s*|(?:(?<=[\w*)])|(?<=/-))\s+(?=[A-Z])(?!II\b)", ",", text.upper())
    parted = re.sub(r"\bCASE[\s-]*(?:2|II)\b", "CASEII", parted)
    pieces = printable("".join(parted.split())).upper().split(",")
    abilities: list[str] = []
    while pieces:
        # A bracket that never closes swallows nothing.
        depth, length = 0, 1
        for index, piece in enumerate(pieces):
            depth += piece.count("(") - piece.count(")")
            if depth <= 0:
                length = index + 1
                break
        abilities.append(",".join(pieces[:length]))
        del pieces[:length]
    return tuple(ability for ability in abilities if ability not in ("", "-"))


class Card(Piece):
    """A unit as printed, before any damage."""

    type: Annotated[UnitType, keyword("a unit type", UnitType)] = "BM"
    size: int | None = Field(default=None, ge=0, le=10)
    tons: float | None = Field(default=None, ge=0, le=1e8)
    move: Annotated[str, BeforeValidator(_read_move, json_schema_input_type=str | float)]
    tmm: int | None = Field(default=None, ge=0, le=20, description="Where none is given it follows the Move.")
    armor: int = Field(ge=0, le=10_000)
    structure: int = Field(ge=1, le=10_000)
    damage: Annotated[str, BeforeValidator(_read_damage, json_schema_input_type=str | list[str | int])]
    overheat: int = Field(default=0, ge=0, le=20)
    abilities: Annotated[
        tuple[str, ...], BeforeValidator(_read_abilities, json_schema_input_type=str | list[str])
    ] = ()
    skill: int = Field(default=4, ge=0, le=12)
    pv: int | None = Field(default=None, ge=0, le=1_000_000)
    mul_id: int | None = Field(
        default=None, ge=1, le=1_000_000_000, description="Its number in the Master Unit List."
    )

    @property
    def family(self) -> Family:
        """Which column of the critical table it uses."""
        return FAMILIES.get(self.type, "fighter")

    @property
    def letter(self) -> str:
        """The letter of its movement mode, which is empty for a unit that simply walks."""
        return rates(self.move)[0].letter.replace("j", "")

    @property
    def swims(self) -> bool:
        """Whether one of its Move values is only for a turn spent wholly in water."""
        if "s" not in self.move:
            return False
        walks = len(rates(self.move)) > 1 or self.family == "infantry"
        return walks and self.has("UMU")

    @property
    def is_aerospace(self) -> bool:
        return self.family == "fighter" or self.letter in _THRUST

    @property
    def printed_tmm(self) -> int:
        if self.tmm is not None:
            return self.tmm
        return bisect_right(_TMM_STEPS, rates(self.move)[0].inches)

    @property
    def adjusted_pv(self) -> int | None:
        """Its point value at its Skill. `pv` is the printed one, which is for Skill 4."""
        if not self.pv:
            return self.pv
        if self.skill <= 4:
            return self.pv + (4 - self.skill) * (1 + max(0, (self.pv - 3) // 5))
        return max(self.pv - (self.skill - 4) * (1 + max(0, (self.pv - 5) // 10)), 1)

    def has(self, ability: str) -> bool:
        """`BAR` also answers for a rated `BAR5`; `CASE` never for `CASEII`."""
        return any(own.rstrip("0123456789") == ability for own in self.abilities)

    def rating(self, ability: str) -> int:
        """Returns the number after an ability, as in `JMPS1`, or 0 where it has none."""
        numbers = (own.removeprefix(ability) for own in self.abilities if own.startswith(ability))
        return next((int(number) for number in numbers if number.isdecimal()), 0)
