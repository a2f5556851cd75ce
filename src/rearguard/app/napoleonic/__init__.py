"""Napoleonic and Civil War Battles in the app: their tabs, their routes and their templates."""
