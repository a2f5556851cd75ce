# A French brigade has come up to an Austrian outpost line. Try:
#   rearguard plan examples/hps-7-brigade.yaml --side France
#   rearguard threats examples/hps-7-brigade.yaml --side Austria
rules: napoleonic
title: A brigade in contact
map:
  columns: 12
  rows: 10
  terrain:
    village: [0704]
    forest: [0402, 0502, 0403, 0909]
    orchard: [0606]
    water: [0801, 0802]
  levels: {1: [0708, 0807, 0808, 0908]}
  hexsides:
    stream: [[0704, 0804], [0704, 0803], [0705, 0804], [0705, 0805], [0706, 0805]]
    road: [[0305, 0404], [0404, 0505], [0505, 0604], [0604, 0704], [0704, 0804], [0804, 0905], [0905, 1005], [1005, 1105]]
units:
  - {name: 1/IR 3, side: Austria, at: 0704, facing: W, strength: 420}
  - {name: 2/IR 3, side: Austria, at: 0704, facing: W, strength: 380}
  - {name: Battery, side: Austria, at: 0708, facing: W, kind: artillery, strength: 6}
  - {name: IR 7, side: Austria, at: 1105, facing: W, formation: column, strength: 700}
  - {name: Hussars, side: Austria, at: 1106, facing: W, kind: cavalry, strength: 220}
  - {name: 1/57e, side: France, at: 0505, facing: E, formation: column, strength: 620}
  - {name: 2/57e, side: France, at: 0505, facing: E, formation: column, strength: 580}
  - {name: Lorencez, side: France, at: 0505, kind: leader}
  - {name: 10e Léger, side: France, at: 0503, facing: E, formation: column, strength: 540}
  - {name: 3e Ligne, side: France, at: 0507, facing: E, strength: 600}
  - {name: Chasseurs, side: France, at: 0605, facing: E, kind: cavalry, strength: 240}
  - {name: Voltigeurs, side: France, at: 0602, kind: skirmisher, strength: 80}
