"""A referee for retreats in wargames."""
