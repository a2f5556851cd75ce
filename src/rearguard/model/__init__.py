"""The boundary, where what a player writes becomes frozen values, or a list of all its problems."""

from rearguard.model.base import Model, derived, trusted, with_plain_figures
from rearguard.model.fields import (
    MOST_KEYS,
    ONE_OR_MANY,
    Edge,
    EdgeName,
    Home,
    Level,
    Name,
    Text,
    choose,
    fold,
    keyed_by,
    keyword,
    read_edge,
    read_name,
    up_to,
)
from rearguard.model.position import Piece, Position
from rearguard.model.problems import problems_among, problems_in

__all__ = [
    "MOST_KEYS",
    "ONE_OR_MANY",
    "Edge",
    "EdgeName",
    "Home",
    "Level",
    "Model",
    "Name",
    "Piece",
    "Position",
    "Text",
    "choose",
    "derived",
    "fold",
    "keyed_by",
    "keyword",
    "problems_among",
    "problems_in",
    "read_edge",
    "read_name",
    "trusted",
    "up_to",
    "with_plain_figures",
]
