"""What the JSON of many requests and answers has in common."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, GetJsonSchemaHandler, TypeAdapter, model_validator

from rearguard.battle import AnyBattle
from rearguard.battle.events import all_kinds
from rearguard.game import Game
from rearguard.games import all_games, read_scenario
from rearguard.model import Position, with_plain_figures

Scenario = TypeVar("Scenario", bound=Position)


@dataclass(frozen=True)
class _DescribedAs:
    """Describes plain data as one of several models, which only its `key` tells apart.

    The data is not checked here: its own reader does that later, with a player's messages.
    """

    models: Callable[[], Iterable[type]]
    key: str

    def __get_pydantic_json_schema__(self, _: object, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        any_of_them: TypeAdapter[Any] = TypeAdapter(reduce(operator.or_, self.models()))
        return handler(any_of_them.core_schema) | {"required": [self.key]}


WrittenScenario = Annotated[
    Any,
    _DescribedAs(lambda: [listed.game.scenario for listed in all_games()], "rules"),
    Field(description="As in a scenario file."),
]
WrittenEvent = Annotated[Any, _DescribedAs(lambda: all_kinds().values(), "kind")]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _read_figures(cls, data: object) -> object:
        return with_plain_figures(cls, data) if isinstance(data, dict) else data


class Question(Body):
    """It is about a scenario that is sent with it, and nothing is kept."""

    scenario: WrittenScenario

    def position(self, game: Game[Scenario]) -> Scenario:
        return game.own(read_scenario(self.scenario))


class Saved(BaseModel):
    id: str
    revision: int
    turn: int
    text: str = Field(description="The event's line of the log, or else the last one.")
    notes: list[str] = Field(description="What was guessed or left out.")

    @classmethod
    def of(cls, battle: AnyBattle, notes: Iterable[str] = (), key: str | None = None) -> "Saved":
        lines = battle.log(last=1)
        if key and lines and lines[0].entry.key != key:
            # It was sent again, and others have played since it counted.
            lines = [line for line in battle.log() if line.entry.key == key]
        text = "".join(line.text for line in lines)
        return cls(id=str(battle.id), revision=battle.revision, turn=battle.turn, text=text, notes=[*notes])
