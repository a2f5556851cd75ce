"""Attacks: sight, the number needed, the damage, and the rolls that a hit calls for."""
