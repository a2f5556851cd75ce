"""What the JSON of every command has in common."""

from collections.abc import Iterable
from typing import Any

from rearguard.reasons import Reason

Json = dict[str, Any]


def reasons_json(reasons: Iterable[Reason]) -> list[Json]:
    return [
        {"code": reason.code, "text": reason.text, "source": reason.source}
        | ({"by": list(reason.by)} if reason.by else {})
        for reason in reasons
    ]
