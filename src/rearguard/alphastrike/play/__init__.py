"""Plays Alpha Strike turn by turn: marking cards, moving, the End Phase, and what becomes of each unit."""
