# Right: the same turns and cost as mirror-b.yaml.
rules: alpha-strike
table:
  width: 48
  depth: 36
  terrain:
  - kind: clear
    level: 1
    rect: [21.5, 17.5, 33.5, 29.5]
  - kind: impassable
    rect: [19.0, 28.0, 25.0, 32.0]
sides:
  A: {home: south}
  B: {home: north}
units:
- name: U
  side: A
  type: CI
  move: 2"f
  armor: 2
  structure: 4
  damage: 2/2/1
  hits: [4]
  at: [20.7, 30.2]
- name: X6
  side: B
  move: 8"
  armor: 3
  structure: 3
  damage: 1/1/1
  at: [19.5, 29.81]
