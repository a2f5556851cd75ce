# What `campaign next` wrote after the first battle, with the second battle's hits added to the old ones.
rules: alpha-strike
title: The ridge
sides:
  Davion: {home: south}
  Kurita: {home: north}
units:
  - {name: Thunderbolt, side: Davion, size: 3, pv: 36, move: 8", armor: 7, structure: 6, damage: 3/3/1, hits: [4]}
  - {name: Wolverine, side: Davion, size: 2, pv: 30, move: 10"j, armor: 5, structure: 5, damage: 2/2/1, hits: [2, 4, weapon]}
  - {name: Dragon, side: Kurita, size: 3, pv: 30, move: 10", armor: 5, structure: 5, damage: 3/3/1, hits: [3, 4]}
  - {name: Panther, side: Kurita, size: 1, pv: 20, move: 8"j, armor: 3, structure: 3, damage: 2/2/1, hits: [3, 3]}
