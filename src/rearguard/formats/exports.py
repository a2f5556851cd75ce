"""The JSON that Rearguard itself writes for a running battle or a campaign."""

import json
import re
from collections.abc import Mapping

from rearguard.formats.source import Files, Source

EXPORTED = re.compile(rb'"rearguard"\s*:\s*"(battle|campaign)"')


def read_export(source: Source) -> object:
    if not EXPORTED.search(source.data):
        raise source.error("This is not JSON that Rearguard exported.")
    source.files.count(source.data)
    try:
        return json.loads(source.data)
    except (ValueError, RecursionError) as error:
        raise source.error(f"This is not valid JSON: {error}.") from None


def uploaded_battle(files: Mapping[str, bytes]) -> object | None:
    """Returns the plain data of an upload that is one running battle, or None for any other upload."""
    kinds = [found and found[1] for found in map(EXPORTED.search, files.values())]
    if b"battle" not in kinds:
        return None
    sources = [Source(name, data, Files(files)) for name, data in files.items()]
    if len(sources) > 1:
        raise sources[kinds.index(b"battle")].error("A saved battle is whole in itself. Open it alone.")
    return read_export(sources[0])
