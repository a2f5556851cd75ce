# Right: 4 turns at jump pace, by y = 12.625, 8.625, 4.625 and 0.625.
rules: alpha-strike
sides: {A: {home: south}, B: {home: north}}
table: {width: 36, depth: 36, terrain: [{kind: lava, rect: [0, 11, 36, 12]}]}
units: [{name: U, side: A, armor: 2, structure: 4, damage: 2/2/1, hits: [4], move: 4"j, at: [18, 15]}]
