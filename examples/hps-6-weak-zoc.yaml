# Peters' sixth test: the position of the second, with Weak ZOC on.
rules: napoleonic
title: "With Weak ZOC on, it slips out at the rear"
options: {weak_zoc: on}
map: {columns: 9, rows: 9}
units:
  - {name: IR 3, side: Austria, at: 0505, facing: E}
  - {name: 57e Ligne, side: France, at: 0404, facing: SE}
  - {name: 10e Léger, side: France, at: 0604, facing: W}
  - {name: 3e Ligne, side: France, at: 0506, facing: NE}
retreat: [IR 3]
