# Right: it climbs the ramp.
rules: alpha-strike
sides: {A: {home: south}, B: {home: north}}
table: {width: 36, depth: 36, terrain: [{kind: clear, level: 2, rect: [0, 0, 36, 16]}, {kind: road, level: 1, rect: [16, 12, 20, 16], name: ramp}]}
units: [{name: U, side: A, armor: 2, structure: 4, damage: 2/2/1, hits: [4], type: CV, move: 8"t, at: [18, 20]}]
