"""Hexes, hex maps, the open table and shortest routes. Nothing here knows a game."""
