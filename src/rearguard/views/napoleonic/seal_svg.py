"""A seal as a picture."""

import re

from rearguard.napoleonic.retreat import rule
from rearguard.napoleonic.ruling import Seal
from rearguard.napoleonic.scenario import Scenario
from rearguard.napoleonic.seal import sealed
from rearguard.views.napoleonic.picture import draw
from rearguard.views.picture.svg import GREY, WHITE, stroke

_SIZE = re.compile(r' width="(\d+)" height="(\d+)"')
_ID_OR_LINK = re.compile(r'( id="|href="#|="url\(#)')


def seal_svg(scenario: Scenario, seal: Seal) -> str:
    """The scenario's own Weak ZOC setting, and under it the other if its seal differs."""
    if seal.other and seal.placements and seal.placements == seal.other.placements:
        return _picture(scenario, seal, "The same seal works under the other setting.")
    parts, width, top = [], 0, 0
    for number, found in enumerate(filter(None, (seal, seal.other))):
        # In one document, no two elements may have the same id.
        picture = _ID_OR_LINK.sub(rf"\g<1>part{number}-", _picture(scenario, found))
        wide, high = map(int, _SIZE.findall(picture)[0])
        line = stroke(f"M0,0H{wide}", GREY, 2) if number else ""
        parts.append(f'<g transform="translate(0 {top})">{picture}{line}</g>\n')
        width, top = max(width, wide), top + high
    size = f'width="{width}" height="{top}"'
    root = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {top}" {size}>'
    return f'{root}\n<rect {size} fill="{WHITE}"/>\n{"".join(parts)}</svg>\n'


def _picture(scenario: Scenario, found: Seal, *more: str) -> str:
    """The seal in place, with the ruling that proves it; or the ruling that shows the way out."""
    placed = sealed(scenario, found)
    title = f"Sealing {found.unit}: Weak ZOC {'on' if found.weak_zoc else 'off'}"
    words = " ".join([found.headline, *(reason.text for reason in found.reasons), *more])
    return draw(
        placed, rule(placed), {"placements": found.placements, "title": title, "subtitle": words}
    ).svg()
