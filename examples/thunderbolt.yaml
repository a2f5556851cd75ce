# Crippled at exactly half structure. Points are inches east and north of the south-west corner.
rules: alpha-strike
title: A crippled Thunderbolt, with lava on the way home
table:
  width: 48
  depth: 36
  terrain:
    - {kind: lava, rect: [18, 10, 30, 14]}
sides:
  Davion: {home: south}
  Kurita: {home: north}
units:
  - name: Thunderbolt
    side: Davion
    size: 3
    pv: 36
    move: 8"
    armor: 7
    structure: 6
    damage: 3/3/1
    at: [24, 20]
    hits: [7, 3]
  - name: Dragon
    side: Kurita
    size: 3
    pv: 30
    move: 10"
    armor: 5
    structure: 5
    damage: 3/3/1
    at: [24, 32]
