rules: sheep
map: {columns: 5, rows: 5}
units:
  - {name: Dolly, at: 0202}
  - {name: Bellwether, at: 0303, nerve: 1}
