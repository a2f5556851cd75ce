# Right: after a move to 18,0.85 it is withdrawn.
rules: alpha-strike
sides: {A: {home: south}, B: {home: north}}
table: {width: 36, depth: 36}
units: [{name: U, side: A, armor: 2, structure: 4, damage: 2/2/1, hits: [4], move: 8", at: [18, 6]}]
