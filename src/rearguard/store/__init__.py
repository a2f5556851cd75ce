"""Battles and campaigns in a SQLite file. Every step is one transaction."""

from rearguard.store.battles import Listing, Store
from rearguard.store.database import NotFound, Stale, StoreError

__all__ = ["Listing", "NotFound", "Stale", "Store", "StoreError"]
