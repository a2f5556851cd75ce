"""The largest inputs that are ruled on. Anything past these is refused at once."""

UNITS = 50_000
NAME_LENGTH = 200
HITS = 500
MAP_SIDE = 2_000
MAP_HEXES = 1_500_000
TABLE_INCHES = 1_000
TABLE_AREAS = 500
POLYGON_CORNERS = 1_000
TABLE_CORNERS = 10_000
LEVEL = 100
VIA = 1_000
