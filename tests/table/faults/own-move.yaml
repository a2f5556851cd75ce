# Right: its planned move passes check.
rules: alpha-strike
sides: {A: {home: south}, B: {home: north}}
table: {width: 48, depth: 36, terrain: [{kind: clear, level: 1, rect: [19.5, 15.5, 29.5, 25.5]}, {kind: water, polygon: [[29.5, 9.0], [27.5, 11.7], [24.8, 11.3], [22.0, 11.8], [22.5, 9.0], [22.2, 6.4], [24.8, 4.5], [27.5, 6.3]]}, {kind: rubble, rect: [25, 9, 31.5, 13]}]}
units: [{name: U, side: A, armor: 2, structure: 4, damage: 2/2/1, hits: [4], move: 8", at: [29.493719, 19.070988]}]
