"""The Jinja environment. It escapes everything that is not marked as already drawn."""

import json

from jinja2 import Environment, PackageLoader, StrictUndefined

from rearguard.alphastrike.odds import percent
from rearguard.geometry.hexes import label
from rearguard.reasons import counted, listed

_SPELLINGS = {"mp": "MP", "hot-spots": "Hot Spots", "alpha-strike": "Alpha Strike", "civil-war": "Civil War"}


def _words(keyword: str) -> str:
    """'heavy-woods' as 'Heavy woods'."""
    return _SPELLINGS.get(keyword) or keyword.replace("-", " ").capitalize()


TEMPLATES = Environment(
    loader=PackageLoader("rearguard.web"),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(
    words=_words,
    sentence=lambda text: text[:1].upper() + text[1:],
    percent=percent,
    hex=label,
    counted=counted,
    listed=listed,
    figure=lambda number: f"{round(number, 2):,.12g}",
    # Jinja's own tojson leaves double quotes unescaped, which would end an attribute.
    json=json.dumps,
)
