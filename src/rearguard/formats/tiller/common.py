"""Holds what the readers of all Tiller files share."""

import re

from rearguard.errors import InputError, Problem
from rearguard.formats.source import Source


def lines_of(source: Source) -> list[str]:
    """Returns the file's lines. The first is its version."""
    source.check_line_count()
    text = source.text("cp1252", "The text is not Windows-1252 (ANSI). Save it as that, as the game does.")
    return re.split(r"\r\n|\r|\n", text)


def needs_scenario(file: str) -> InputError:
    """Returns the refusal of a file that is only a part of a battle."""
    cause = "This file places no unit. Give the scenario (.scn) or saved game (.btl) that names it."
    return InputError([Problem(cause, file=file, missing="the scenario (.scn or .btl)")])
