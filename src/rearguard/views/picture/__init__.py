"""Positions and rulings as SVG. There is no style sheet and no script, so a page can hold one safely."""
