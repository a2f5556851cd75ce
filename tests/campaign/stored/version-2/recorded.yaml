# The first battle as it ended: a roster with its hits marked. A campaign needs no map.
rules: alpha-strike
title: The ford
sides:
  Davion: {home: south}
  Kurita: {home: north}
units:
  - {name: Thunderbolt, side: Davion, size: 3, pv: 36, move: 8", armor: 7, structure: 6, damage: 3/3/1, hits: [7, 3]}
  - {name: Wolverine, side: Davion, size: 2, pv: 30, move: 10"j, armor: 5, structure: 5, damage: 2/2/1, hits: [2]}
  - {name: Vedette, side: Davion, type: CV, size: 2, pv: 16, move: 10"t, armor: 3, structure: 3, damage: 1/1/1, hits: [1, motive-immobile]}
  - {name: Dragon, side: Kurita, size: 3, pv: 30, move: 10", armor: 5, structure: 5, damage: 3/3/1, hits: [3]}
  - {name: Jenner, side: Kurita, size: 1, pv: 26, move: 14"/10"j, armor: 2, structure: 3, damage: 3/2/0, hits: [3, 2]}
  - {name: Panther, side: Kurita, size: 1, pv: 20, move: 8"j, armor: 3, structure: 3, damage: 2/2/1}
