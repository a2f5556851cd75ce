# Peters' fifth test: a skirmisher never retreats into a ZOC.
rules: napoleonic
title: "Weak ZOC does not save a skirmisher"
options: {weak_zoc: on}
map: {columns: 9, rows: 9}
units:
  - {name: Jäger, side: Austria, at: 0505, kind: skirmisher}
  - {name: 57e Ligne, side: France, at: 0404, facing: SE}
  - {name: 10e Léger, side: France, at: 0604, facing: W}
  - {name: 3e Ligne, side: France, at: 0506, facing: NE}
retreat: [Jäger]
