# Right: the shading and check agree.
rules: alpha-strike
table:
  width: 48
  depth: 48
  terrain:
  - kind: lava
    rect: [0, 16.5, 48, 18.5]
  - kind: bridge
    rect: [16.0, 16.0, 19.0, 19.5]
sides:
  A: {home: south}
  B: {home: north}
units:
- name: U
  side: A
  type: BM
  move: 12"
  armor: 2
  structure: 4
  damage: 2/2/1
  hits: [4]
  at: [33.9, 18.3]
