"""Text as a file to save."""

import re
from urllib.parse import quote

from fastapi import Response

_TYPES = {
    "yaml": "application/yaml",
    "json": "application/json",
    "svg": "image/svg+xml",
    "csv": "text/csv",
    "html": "text/html",
}


def download(text: str, title: str, ending: str) -> Response:
    name = "-".join(re.findall(r"\w+", title.lower()))[:60] or "rearguard"
    disposition = f"attachment; filename*=UTF-8''{quote(name)}.{ending}"
    return Response(text, media_type=_TYPES[ending], headers={"content-disposition": disposition})
