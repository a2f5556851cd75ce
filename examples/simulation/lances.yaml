# Two lances with no map: they meet on open ground. The cards are made up for this example.
rules: alpha-strike
title: Lance against lance
units:
  - {name: Warhammer, side: Davion, size: 3, pv: 32, move: 8", armor: 5, structure: 6, damage: 3/3/2, overheat: 1}
  - {name: Griffin, side: Davion, size: 2, pv: 30, move: 10"j, armor: 5, structure: 5, damage: 1/2/2}
  - {name: Centurion, side: Davion, size: 2, pv: 28, move: 8", armor: 5, structure: 4, damage: 2/3/1}
  - {name: Locust, side: Davion, size: 1, pv: 18, move: 16", armor: 2, structure: 2, damage: 1/1/0}
  - {name: Dragon, side: Kurita, size: 3, pv: 30, move: 10", armor: 5, structure: 5, damage: 3/3/1}
  - {name: Hunchback, side: Kurita, size: 2, pv: 28, move: 8", armor: 5, structure: 4, damage: 4/3/0}
  - {name: Jenner, side: Kurita, size: 1, pv: 26, move: 14"/10"j, armor: 2, structure: 3, damage: 2/2/0, overheat: 1}
  - {name: Panther, side: Kurita, size: 1, pv: 20, move: 8"j, armor: 3, structure: 3, damage: 2/2/1}
