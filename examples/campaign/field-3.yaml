# The third battle's table, and a newcomer. `campaign next --onto` brings the survivors to it.
rules: alpha-strike
title: The landing field
table:
  width: 48
  depth: 36
  terrain:
    - {kind: woods, circle: [14, 18, 4]}
sides:
  Davion: {home: south}
  Kurita: {home: north}
units:
  - {name: Thunderbolt, side: Davion, size: 3, pv: 36, move: 8", armor: 7, structure: 6, damage: 3/3/1, at: [24, 6]}
  - {name: Hunchback, side: Kurita, size: 2, pv: 28, move: 8", armor: 5, structure: 4, damage: 4/3/0, at: [26, 30]}
