# Bill Peters' first test of the HPS games: both rear hexes are held, but the front is free.
rules: napoleonic
title: "Attacked from behind, it retreats forward"
options: {weak_zoc: off}
map: {columns: 9, rows: 9}
units:
  - {name: IR 3, side: Austria, at: 0505, facing: E}
  - {name: 57e Ligne, side: France, at: 0404, facing: E}
  - {name: 3e Ligne, side: France, at: 0405, facing: E}
retreat: [IR 3]
