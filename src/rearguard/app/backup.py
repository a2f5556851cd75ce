"""A backup is the data folder as one file, which opens on the site and in `rearguard serve` alike.

It is a zip of the folder's files. Its own ending keeps browsers from unpacking it as it is downloaded.
"""

import io
import re
import zipfile
import zlib
from collections import Counter
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from rearguard import formats
from rearguard.app.card_file import cards_in
from rearguard.app.routing import LARGEST_UPLOAD, MEGABYTE, Files, Reply, Router, download
from rearguard.app.screens import OwnFiles, all_screens
from rearguard.app.service import Service
from rearguard.errors import InputError
from rearguard.reasons import counted, listed
from rearguard.store import StoreError
from rearguard.store.campaign_folder import CampaignFolder
from rearguard.store.merging import (
    CampaignCopy,
    Outcome,
    battles_in,
    campaign_in,
    merge_battles,
    merge_campaigns,
    snapshot,
)
from rearguard.views.data import Json

router = Router("/api/backup", "Backup")

LARGEST_UNPACKED = 8 * LARGEST_UPLOAD

_MARK = b"Rearguard backup"
_SHARED_FILES = r"battles\.db|cards\.json|campaign-[0-9]{1,9}\.(db|name)"
_NOT_A_BACKUP = "This is not a whole Rearguard backup. Choose the one file that ends in .rearguard."
_OUTCOMES: dict[Outcome, str] = {
    "added": "Added {}.",
    "updated": "Brought {} up to date.",
    "known": "Already here: {}.",
}


def _own_files() -> list[OwnFiles]:
    return [own for screens in all_screens() for own in screens.own_files]


def _is_kept(name: str) -> bool:
    return any(re.fullmatch(names, name) for names in (_SHARED_FILES, *(own.names for own in _own_files())))


@router.get("", heavy=True)
def download_backup(service: Service) -> Reply:
    """Gives all battles, campaigns and saved forces, and the card file."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _MARK
        for path in sorted(service.folder.iterdir()):
            if _is_kept(path.name):
                archive.writestr(path.name, snapshot(path) if path.suffix == ".db" else path.read_bytes())
    return download(packed.getvalue(), f"rearguard {date.today()}", "rearguard")


@router.post("", heavy=True)
def restore_backup(service: Service, files: Files) -> Json:
    """Adds what a backup holds to what is here. It removes nothing, and a second time it adds nothing."""
    with TemporaryDirectory() as scratch:
        theirs = _unpacked(files, Path(scratch))
        card_file = theirs / service.card_file.own.name
        # All of it is read before any of it is written, so that a backup which is refused changes nothing.
        try:
            battles = battles_in(theirs / "battles.db")
            has_cards = bool(cards_in(card_file))
        except StoreError as error:
            raise InputError(error.problems) from None
        campaigns, unread = _campaigns_in(CampaignFolder(theirs))

        done = {
            "battle": Counter(merge_battles(service.folder / "battles.db", battles)),
            "campaign": Counter(merge_campaigns(service.campaigns, campaigns)),
            **{own.noun: Counter(own.merge(service.folder, theirs)) for own in _own_files()},
        }
        notes = [
            *_summary(done),
            *(f"The backup's {name} cannot be read, and was left out." for name in unread),
        ]
        if has_cards:
            notes += _merge_cards(service.card_file.own, card_file)
    return {"notes": notes or ["The backup holds nothing new."]}


def _unpacked(files: Files, folder: Path) -> Path:
    try:
        (content,) = files.values()
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = [member for member in archive.infolist() if _is_kept(member.filename)]
            if archive.comment != _MARK:
                raise zipfile.BadZipFile
            if sum(member.file_size for member in members) <= LARGEST_UNPACKED:
                archive.extractall(folder, members)
                return folder
    except (ValueError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise InputError(_NOT_A_BACKUP) from None
    raise InputError(f"Unpacked, this is larger than the limit of {LARGEST_UNPACKED // MEGABYTE} MB.")


def _campaigns_in(folder: CampaignFolder) -> tuple[list[CampaignCopy], list[str]]:
    """Gives the campaigns, and the names of the files that cannot be read."""
    campaigns, unread = [], []
    for path in map(folder.path, folder.numbers()):
        try:
            if campaign := campaign_in(path):
                campaigns.append(campaign)
        except InputError:
            unread.append(path.name)
    return campaigns, unread


def _merge_cards(ours: Path, theirs: Path) -> list[str]:
    if not ours.exists():
        formats.save(ours, theirs.read_text("utf-8", "replace"))
        return ["Added the card file."]
    return [] if ours.read_bytes() == theirs.read_bytes() else ["Kept the card file that is here."]


def _summary(done: dict[str, Counter[Outcome]]) -> list[str]:
    sentences = []
    for outcome, sentence in _OUTCOMES.items():
        if things := [counted(tally[outcome], noun) for noun, tally in done.items() if tally[outcome]]:
            sentences.append(sentence.format(listed(things)))
    return sentences
