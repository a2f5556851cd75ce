# Peters' third test: one flank hex has neither a unit nor a ZOC.
rules: napoleonic
title: "One flank hex is left open"
options: {weak_zoc: off}
map: {columns: 9, rows: 9}
units:
  - {name: IR 3, side: Austria, at: 0505, facing: E}
  - {name: 57e Ligne, side: France, at: 0404, facing: SE}
  - {name: 10e Léger, side: France, at: 0604, facing: W}
  - {name: 3e Ligne, side: France, at: 0605, facing: NW}
retreat: [IR 3]
