# On an open table, a militia of tanks and infantry holds a ridge against raiders. The cards are made up.
rules: alpha-strike
title: The raid on the ridge
table:
  width: 48
  depth: 48
  terrain:
    - {kind: clear, level: 1, polygon: [[10, 12], [38, 12], [34, 19], [14, 19]]}
    - {kind: woods, circle: [15, 15, 2.5]}
    - {kind: woods, circle: [33, 15, 2.5]}
    - {kind: woods, circle: [12, 32, 4]}
    - {kind: rough, rect: [28, 28, 38, 33]}
sides:
  Militia: {home: south, tactic: hold}
  Raiders: {home: north}
units:
  - {name: Demolisher, side: Militia, type: CV, size: 4, pv: 30, move: 6"t, armor: 5, structure: 4, damage: 4/4/0, at: [24, 17]}
  - {name: Manticore, side: Militia, type: CV, size: 3, pv: 29, move: 8"t, armor: 6, structure: 3, damage: 3/3/2, at: [20, 17]}
  - {name: Vedette, side: Militia, type: CV, size: 2, pv: 20, move: 10"t, armor: 3, structure: 3, damage: 2/2/1, at: [28, 17]}
  - {name: First Platoon, side: Militia, type: CI, size: 1, pv: 8, move: 2"f, armor: 2, structure: 1, damage: 1/1/0, at: [15, 16]}
  - {name: Second Platoon, side: Militia, type: CI, size: 1, pv: 8, move: 2"f, armor: 2, structure: 1, damage: 1/1/0, at: [33, 16]}
  - {name: Marauder, side: Raiders, size: 3, pv: 35, move: 8", armor: 6, structure: 6, damage: 2/3/3, overheat: 1}
  - {name: Phoenix Hawk, side: Raiders, size: 2, pv: 26, move: 12"j, armor: 4, structure: 4, damage: 2/2/0}
  - {name: Wasp, side: Raiders, size: 1, pv: 15, move: 12"j, armor: 2, structure: 2, damage: 1/1/0}
