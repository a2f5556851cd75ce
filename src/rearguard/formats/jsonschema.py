"""The JSON Schema of the scenario file: the games' models, and the keys that name other files."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core import core_schema

from rearguard.formats.games import GAMES, model_for


class _AsWritten(GenerateJsonSchema):
    def bool_schema(self, schema: core_schema.BoolSchema) -> JsonSchemaValue:
        # An editor reads YAML 1.2, in which these are text.
        return {"anyOf": [{"type": "boolean"}, {"enum": ["on", "off", "yes", "no"]}]}


def build() -> dict[str, Any]:
    models = dict.fromkeys(map(model_for, GAMES))
    games, shared = models_json_schema(
        [(model, "validation") for model in models], schema_generator=_AsWritten
    )
    return {
        "$schema": _AsWritten.schema_dialect,
        "title": "Rearguard scenario",
        "type": "object",
        "required": ["rules"],
        "anyOf": list(games.values()),
        **shared,
    }
