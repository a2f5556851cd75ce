"""Writes the site's one HTML file, which is the app's own first page with what only a site needs added."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

_POLICY = (
    "default-src 'none'; script-src 'self'; worker-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'"
)
_NEEDED_GLOBALS = "WebAssembly DecompressionStream TransformStream BroadcastChannel Worker indexedDB"
_PAGE_COLOUR, _BAR_COLOUR = "#f3f1ec", "#17607d"


def start_page(home: str, folder: str, scripts: Iterable[str], touch_icon: str) -> str:
    """`home` is the first page as the app draws it. `folder` is where this version's static files lie."""
    head = [
        '<link rel="manifest" href="manifest.json">',
        f'<link rel="icon" href="{folder}/icon.svg">',
        f'<link rel="apple-touch-icon" href="{touch_icon}">',
        f'<link rel="stylesheet" href="{folder}/site/start.css">',
        *(f'<link rel="modulepreload" href="{folder}/{script}">' for script in scripts),
        f'<script type="module" src="{folder}/site/start.js"></script>',
    ]
    charset = '<meta charset="utf-8">'
    policy = f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
    notices = (Path(__file__).parent / "notices.html").read_text("utf-8")
    for old, new in (
        (charset, f"{charset}\n{policy}"),
        ('/too_old.js"', f'/too_old.js" data-needs="{_NEEDED_GLOBALS}"'),
        ('"/static/', f'"{folder}/'),
        ('"/favicon.ico"', f'"{folder}/icon.svg"'),
        ("</head>", "\n".join([*head, "</head>"])),
        ("</body>", f"{notices}</body>"),
    ):
        assert old in home, f"The app's first page no longer has {old}."
        home = home.replace(old, new)
    return home


def manifest(icons: Mapping[int, str]) -> str:
    """`icons` gives each icon's address by its width. An installed app opens where the player left it."""
    listed = [
        {"src": address, "sizes": f"{width}x{width}", "type": "image/png", "purpose": purpose}
        for width, address in icons.items()
        for purpose in ("any", "maskable")
    ]
    described = {
        "name": "Rearguard",
        "description": "A referee for retreats in wargames.",
        "start_url": "./?resume",
        "scope": "./",
        "display": "standalone",
        "background_color": _PAGE_COLOUR,
        "theme_color": _BAR_COLOUR,
        "icons": listed,
    }
    return json.dumps(described, indent=1)
