# The third battle as it ended.
rules: alpha-strike
title: The landing field
sides:
  Davion: {home: south}
  Kurita: {home: north}
units:
  - {name: Thunderbolt, side: Davion, size: 3, pv: 36, move: 8", armor: 7, structure: 6, damage: 3/3/1, hits: [4, 2]}
  - {name: Wolverine, side: Davion, size: 2, pv: 30, move: 10"j, armor: 5, structure: 5, damage: 2/2/1}
  - {name: Dragon, side: Kurita, size: 3, pv: 30, move: 10", armor: 5, structure: 5, damage: 3/3/1, hits: [3, 4, 3]}
  - {name: Hunchback, side: Kurita, size: 2, pv: 28, move: 8", armor: 5, structure: 4, damage: 4/3/0, hits: [5, 1, mp, mp, mp]}
