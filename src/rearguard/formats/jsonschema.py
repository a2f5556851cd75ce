"""Builds the JSON Schema of the scenario file: the games' models, and the keys that name other files."""

import re
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core import core_schema

from rearguard.games import all_games
from rearguard.model import ONE_OR_MANY

_FILE = {"type": "string", "description": "A file's path, relative to this one."}
_FORCE = {
    "type": "object",
    "properties": {"file": _FILE, "side": {"type": "string"}},
    "required": ["file"],
    "additionalProperties": False,
}


def _one_or_many(entry: JsonSchemaValue) -> JsonSchemaValue:
    return {"anyOf": [entry, {"type": "array", "items": entry}]}


def _having(key: str) -> JsonSchemaValue:
    return {"required": [key]}


class _AsWritten(GenerateJsonSchema):
    def bool_schema(self, schema: core_schema.BoolSchema) -> JsonSchemaValue:
        # An editor reads YAML 1.2, in which these are text.
        return {"anyOf": [{"type": "boolean"}, {"enum": ["on", "off", "yes", "no"]}]}

    def function_wrap_schema(self, schema: core_schema.WrapValidatorFunctionSchema) -> JsonSchemaValue:
        inner = super().function_wrap_schema(schema)
        one_will_do = schema["function"]["function"] is ONE_OR_MANY.func
        return {"anyOf": [inner["items"], inner]} if one_will_do else inner

    def normalize_name(self, name: str) -> str:
        return super().normalize_name(re.sub(r"^rearguard\.(\w+)\.\w+\.", r"\1.", name))


def build() -> dict[str, Any]:
    models = [(listed.game.scenario, "validation") for listed in all_games()]
    games, shared = models_json_schema(models, schema_generator=_AsWritten)  # type: ignore[arg-type]
    definitions = shared["$defs"]
    for game in games.values():
        _allow_files(definitions[game["$ref"].rpartition("/")[2]], definitions)
    return {
        "$schema": _AsWritten.schema_dialect,
        "title": "Rearguard scenario",
        "type": "object",
        "required": ["rules"],
        "anyOf": list(games.values()),
        "$defs": definitions,
    }


def _allow_files(scenario: JsonSchemaValue, definitions: JsonSchemaValue) -> None:
    """Adds the keys that name files. What such a file may supply is required only where none is named."""
    keys = scenario["properties"]
    unit = definitions[keys["units"]["items"]["$ref"].rpartition("/")[2]]
    keys["from"] = _one_or_many({"anyOf": [_FILE, _FORCE]}) | {"description": "Files to build on."}
    keys["map"] = {"anyOf": [keys["map"], _FILE, {"type": "array", "items": _one_or_many(_FILE)}]}
    keys["units"] = {"anyOf": [keys["units"], _FILE]}
    whole: JsonSchemaValue = {"required": unit.pop("required")}
    if "armor" in unit["properties"]:
        keys["cards"] = _one_or_many(_FILE) | {"description": "Files that hold the cards that units name."}
        unit["properties"]["card"] = {"type": "string", "description": "The name of a card in `cards`."}
        whole = {"anyOf": [whole, _having("card")]}
    scenario["if"] = {"not": _having("from")}
    scenario["then"] = {"required": scenario.pop("required", []), "properties": {"units": {"items": whole}}}
