"""Puts support points into words."""


def figure(points: float) -> str:
    """Writes a number of points as '1,200' or '32.5'."""
    return f"{points:,.2f}".rstrip("0").rstrip(".")


def support_points(points: float) -> str:
    return f"{figure(points)} support {'point' if points == 1 else 'points'}"
