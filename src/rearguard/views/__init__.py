"""Rulings as text, as JSON and as pictures. Nothing here decides anything."""
