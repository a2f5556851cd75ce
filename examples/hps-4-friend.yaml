# Peters' fourth test: a friend stands in the rear hex that the ZOC covers.
rules: napoleonic
title: "A friend keeps the way open"
options: {weak_zoc: off}
map: {columns: 9, rows: 9}
units:
  - {name: IR 3, side: Austria, at: 0505, facing: E}
  - {name: 57e Ligne, side: France, at: 0404, facing: SE}
  - {name: 10e Léger, side: France, at: 0604, facing: W}
  - {name: 3e Ligne, side: France, at: 0506, facing: NE}
  - {name: IR 7, side: Austria, at: 0405, facing: E}
retreat: [IR 3]
