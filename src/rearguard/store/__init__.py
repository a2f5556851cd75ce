"""Battles and campaigns in a SQLite file. Every step is one transaction."""

from rearguard.errors import Stale
from rearguard.store.archive import export, restore
from rearguard.store.battles import Listing, Store
from rearguard.store.campaigns import CampaignStore
from rearguard.store.database import NotFound, StoreError

__all__ = ["CampaignStore", "Listing", "NotFound", "Stale", "Store", "StoreError", "export", "restore"]
