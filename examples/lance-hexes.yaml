# The same kind of retreat on a hex map. The cards are made up for this example.
rules: alpha-strike
title: A lance falls back over a hex map
map:
  columns: 16
  rows: 14
  terrain:
    deep-water: [0108, 0109, 0208, 0209, 0309, 0408, 0409, 0509, 0510, 0608, 0609, 0709, 0809, 0909, 1008, 1009,
      1109, 1110, 1209]
    water: [1309, 1310, 1409, 1510, 1609, 1610]
    bridge: [0809]
    road: [0901, 0902, 0903, 0904, 0905, 0805, 0806, 0807, 0808, 0810, 0811, 0712, 0713, 0714]
    woods: [1305, 1306, 1405, 1406, 1307, 1206, 0212, 0312, 0313, 0412]
    heavy-woods: [1506, 1507]
    rough: [1112, 1211, 1212]
    building: [0707, 1007]
  levels:
    1: [0203, 0204, 0303, 0305, 0403, 0404, 0405, 0504]
    2: [0304]
sides:
  Davion: {home: south}
  Kurita: {home: north}
units:
  - {name: Warhammer, side: Davion, size: 3, pv: 32, move: 8", armor: 5, structure: 6, damage: 3/3/2, at: 1105, hits: [5, 3]}
  - {name: Griffin, side: Davion, size: 2, pv: 30, move: 10"j, armor: 5, structure: 5, damage: 1/2/2, at: 0305, hits: [4, 3]}
  - {name: Locust, side: Davion, size: 1, pv: 18, move: 12", armor: 2, structure: 2, damage: 1/1/0, at: 1503, hits: [weapon, weapon]}
  - {name: Centurion, side: Davion, size: 2, pv: 28, move: 8", armor: 5, structure: 4, damage: 2/3/1, at: 0605, facing: N, hits: [3]}
  - {name: Dragon, side: Kurita, size: 3, pv: 30, move: 10", armor: 5, structure: 5, damage: 3/3/1, at: 1002, facing: S}
  - {name: Panther, side: Kurita, size: 1, pv: 20, move: 8"j, armor: 3, structure: 3, damage: 2/2/1, at: 0601, facing: S, hits: [1]}
