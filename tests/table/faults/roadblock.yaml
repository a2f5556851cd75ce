# Right: cut off.
rules: alpha-strike
sides: {A: {home: south}, B: {home: north}}
table:
  width: 36
  depth: 36
  terrain:
    - {kind: road, rect: [16, 0, 20, 36]}
    - {kind: impassable, rect: [0, 14, 36, 15], name: roadblock}
    - {kind: lava, rect: [0, 8, 36, 11]}
    - {kind: hardened-building, rect: [14, 3, 22, 6]}
units: [{name: U, side: A, armor: 2, structure: 4, damage: 2/2/1, hits: [4], type: CV, move: 8"w, at: [18, 20]}]
