# Right: check --to 3.09,16.57 is legal, as it leaves 4 turns and the plan 5.
rules: alpha-strike
table:
  width: 48
  depth: 36
  terrain:
  - kind: impassable
    polygon:
    - [12.5, 15.5]
    - [13.2, 18.9]
    - [9.4, 20.1]
    - [7.1, 17.1]
    - [7.3, 13.9]
    - [9.4, 10.9]
    - [12.0, 13.5]
sides:
  A: {home: south}
  B: {home: north}
units:
- name: U
  side: A
  type: BM
  move: 4"
  armor: 2
  structure: 4
  damage: 2/2/1
  hits: [4]
  at: [6.7, 18.3]
- name: X1
  side: A
  move: 8"
  armor: 3
  structure: 3
  damage: 1/1/1
  at: [5.6, 4.0]
- name: X3
  side: B
  move: 8"
  armor: 3
  structure: 3
  damage: 1/1/1
  at: [6.57, 17.05]
