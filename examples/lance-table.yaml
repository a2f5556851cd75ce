# A beaten lance falls back over a river. The cards are made up for this example.
rules: alpha-strike
title: A lance falls back across the river
table:
  width: 48
  depth: 36
  terrain:
    - kind: deep-water
      name: the river
      polygon: [[0, 13], [10, 11], [20, 12.5], [30, 10.5], [38, 11], [38, 14], [30, 13.5], [20, 15.5], [10, 14], [0, 16]]
    - {kind: water, name: the ford, polygon: [[38, 11], [48, 13], [48, 16], [38, 14]]}
    - {kind: road, rect: [21, 0, 23.5, 11]}
    - {kind: bridge, rect: [21, 11, 23.5, 16.5]}
    - {kind: road, rect: [21, 16.5, 23.5, 36]}
    - {kind: clear, level: 1, name: the ridge, polygon: [[2, 21], [8, 19], [14, 21], [15, 26], [10, 30], [3, 28]]}
    - {kind: clear, level: 2, polygon: [[5, 23], [9, 22], [12, 24], [9, 27.5], [5, 26.5]]}
    - {kind: woods, polygon: [[33, 18], [39, 17], [44, 19], [45, 23], [40, 25], [34, 23]]}
    - {kind: heavy-woods, circle: [40, 21, 2]}
    - {kind: woods, circle: [8, 6, 3.5]}
    - {kind: swamp, polygon: [[35, 4], [41, 3], [43, 7], [39, 9.5], [34, 8]]}
    - {kind: rough, polygon: [[14, 3], [18, 2.5], [19, 7], [15, 8]]}
    - {kind: building, rect: [25, 18, 28, 20.5]}
    - {kind: building, rect: [16.5, 18, 19.5, 20]}
    - {kind: rubble, rect: [25, 5, 28.5, 8]}
sides:
  Davion: {home: south}
  Kurita: {home: north}
units:
  - {name: Warhammer, side: Davion, size: 3, pv: 32, move: 8", armor: 5, structure: 6, damage: 3/3/2, at: [29, 24], hits: [5, 3]}
  - {name: Griffin, side: Davion, size: 2, pv: 30, move: 10"j, armor: 5, structure: 5, damage: 1/2/2, at: [8, 25], hits: [4, 3]}
  - {name: Locust, side: Davion, size: 1, pv: 18, move: 16", armor: 2, structure: 2, damage: 1/1/0, at: [44, 27], hits: [weapon, weapon]}
  - {name: Centurion, side: Davion, size: 2, pv: 28, move: 8", armor: 5, structure: 4, damage: 2/3/1, at: [18, 24], facing: N, hits: [3]}
  - {name: Dragon, side: Kurita, size: 3, pv: 30, move: 10", armor: 5, structure: 5, damage: 3/3/1, at: [26, 32], facing: S}
  - {name: Panther, side: Kurita, size: 1, pv: 20, move: 8"j, armor: 3, structure: 3, damage: 2/2/1, at: [14, 33], facing: SW, hits: [1]}
  - {name: Jenner, side: Kurita, size: 1, pv: 26, move: 14"/10"j, armor: 2, structure: 3, damage: 2/2/0, at: [37, 31], hits: [3, ammo]}
