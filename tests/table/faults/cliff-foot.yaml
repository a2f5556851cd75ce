# Right: cut off, as it is at y = 14.01.
rules: alpha-strike
sides: {A: {home: south}, B: {home: north}}
table: {width: 36, depth: 36, terrain: [{kind: clear, level: 5, rect: [0, 0, 36, 14]}]}
units: [{name: U, side: A, armor: 2, structure: 4, damage: 2/2/1, hits: [4], type: CV, move: 8"t, at: [18, 14]}]
