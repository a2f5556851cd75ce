"""Implements `rearguard schema`."""

import json

from rearguard import formats
from rearguard.cli.arguments import AsJson
from rearguard.cli.output import write


def command(_as_json: AsJson = True) -> None:
    """Print the JSON Schema of the scenario file, with which an editor can check and complete one."""
    write(json.dumps(formats.schema(), indent=2) + "\n")
