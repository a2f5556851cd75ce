# Civil War Battles: three units behind and one in front trap a regiment.
rules: civil-war
title: Four regiments trap the 20th Maine
options: {weak_zoc: on}
map: {columns: 9, rows: 9}
units:
  - {name: 20th Maine, side: Union, at: 0505, facing: N}
  - {name: 1st Texas, side: Confederacy, at: 0504, facing: S}
  - {name: 4th Texas, side: Confederacy, at: 0605, facing: NW}
  - {name: 5th Texas, side: Confederacy, at: 0506, facing: N}
  - {name: 3rd Arkansas, side: Confederacy, at: 0405, facing: NE}
retreat: [20th Maine]
