# Right: the printed move, --via 37.9,43.9 --to 36.9,42.8, is legal.
rules: alpha-strike
sides: {A: {home: south}, B: {home: north}}
table: {width: 48, depth: 48, terrain: [{kind: clear, level: 1, circle: [41, 40, 5]}]}
units: [{name: U, side: A, armor: 2, structure: 4, damage: 2/2/1, hits: [4], move: 4", at: [40, 45.3]}]
