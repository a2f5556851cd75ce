# Right: check --to 24,24 is too-slow.
rules: alpha-strike
sides: {A: {home: south}, B: {home: north}}
table: {width: 48, depth: 36, terrain: [{kind: lava, rect: [0, 10, 48, 13]}]}
units: [{name: U, side: A, armor: 2, structure: 4, damage: 2/2/1, hits: [4], move: 8"j, at: [24, 16]}]
