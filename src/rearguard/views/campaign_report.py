"""The after-action report is one HTML page that stands alone and prints well."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from rearguard.campaign import Campaign, Step
from rearguard.views import campaign as views
from rearguard.views.alphastrike import ending as endings

if TYPE_CHECKING:
    from jinja2 import Template

_FATES_HEADER = (*views.ROSTER_HEADER[:5], "Why")
_FIGURES = {"Armor", "Structure", "Repair", *endings.SCORE_HEADER[1:], *views.RUNNING_SCORE_HEADER[1:]}


def report_html(steps: Sequence[Step], name: str | None = None) -> str:
    campaign = Campaign().after(*steps)
    return _template().render(
        title=f"{name}: after-action report" if name else "After-action report",
        campaign=campaign,
        veterans=campaign.of_side(None),
        steps=steps,
        views=views,
        endings=endings,
        FIGURES=_FIGURES,
        fate_rows=_fate_rows,
        FATES_HEADER=_FATES_HEADER,
    )


@cache
def _template() -> "Template":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("rearguard.views"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template("campaign_report.html")


def _fate_rows(step: Step) -> list[tuple[str, ...]]:
    return [(*views.roster_row(veteran)[:5], veteran.text) for veteran in step.veterans]
