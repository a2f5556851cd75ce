"""`--svg` replaces Rearguard's own pictures, and nothing else unless it is forced."""

import os
from pathlib import Path

import pytest

import rearguard
from rearguard.cli.output import save_svg
from rearguard.errors import InputError

ROOT = Path(__file__).parents[2]
STYLE = """font-family="Helvetica,Arial,'Liberation Sans',sans-serif" text-anchor="middle" \
stroke-linejoin="round" stroke-linecap="round\""""
ROOT_TAG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9" width="9" height="9"'
FIRST_RELEASE = f'{ROOT_TAG} role="img" aria-label="A"  {STYLE}>\n</svg>\n'
FIRST_RELEASE_SEAL = f'{ROOT_TAG}>\n<rect/>\n<g transform="translate(0 0)">{FIRST_RELEASE}</g>\n</svg>\n'


@pytest.mark.parametrize("old", [FIRST_RELEASE, FIRST_RELEASE_SEAL, "thunderbolt.yaml", "hps-3-flank.yaml"])
def test_our_own_picture_is_replaced(tmp_path, old):
    if old.endswith(".yaml"):
        old = rearguard.rule(rearguard.load(ROOT / "examples" / old)).svg()
    (path := tmp_path / "a.svg").write_text(old, "utf-8")
    save_svg(path, "new")
    assert path.read_text() == "new"


@pytest.mark.parametrize("old", ["", f"{ROOT_TAG}><circle/></svg>", f'<?xml version="1.0"?>{FIRST_RELEASE}'])
def test_any_other_file_is_replaced_only_by_force(tmp_path, old):
    (path := tmp_path / "a.svg").write_text(old)
    with pytest.raises(InputError, match="--force"):
        save_svg(path, "new")
    assert path.read_text() == old
    save_svg(path, "new", force=True)
    assert path.read_text() == "new"


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_the_file_behind_a_link_is_never_written(tmp_path, link):
    (target := tmp_path / "war.db").write_text("campaign")
    link(target, path := tmp_path / "link.svg")
    with pytest.raises(InputError, match="--force"):
        save_svg(path, "new")
    save_svg(path, "new", force=True)
    assert (target.read_text(), path.read_text()) == ("campaign", "new")


def test_a_link_to_nothing_creates_no_file_elsewhere(tmp_path):
    (path := tmp_path / "link.svg").symlink_to(tmp_path / "absent.yaml")
    with pytest.raises(InputError, match="a link"):
        save_svg(path, "new")
    save_svg(path, "new", force=True)
    assert list(tmp_path.iterdir()) == [path]
