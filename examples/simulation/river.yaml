# Eight against eight across a river with one bridge and two fords. The cards are made up for this example.
rules: alpha-strike
title: The river crossing
options: {turns: 40}
map:
  columns: 32
  rows: 34
  terrain:
    deep-water: [0117, 0217, 0317, 0717, 0817, 0917, 1017, 1118, 1218, 1318, 1418, 1518, 1618, 1718, 1818, 1918,
      2018, 2118, 2218, 2318, 2417, 2517, 2617, 3017, 3117, 3217]
    water: [0417, 0517, 0617, 2717, 2817, 2917]
    bridge: [1618]
    road: [1601, 1602, 1603, 1604, 1605, 1606, 1607, 1608, 1609, 1610, 1611, 1612, 1613, 1614, 1615, 1616, 1617,
      1619, 1620, 1621, 1622, 1623, 1624, 1625, 1626, 1627, 1628, 1629, 1630, 1631, 1632, 1633, 1634]
    woods: [0710, 0810, 0811, 0712, 0611, 0610, 2413, 2412, 2513, 2514, 2414, 2314, 2313, 1123, 1122, 1222,
      1223, 1124, 1023, 1022, 2622, 2723, 2724, 2624, 2524, 2523, 1908, 1907, 2007, 2008, 1909, 1808, 1807,
      1928, 1927, 2027, 2028, 1929, 1828, 1827]
    heavy-woods: [0711, 2623]
    rough: [1306, 1305, 1405, 1406, 1307, 1206, 1205, 2330, 2329, 2429, 2430, 2331, 2230, 2229]
  levels:
    1: [1212, 1313, 1314, 1214, 1114, 1113, 2121, 2221, 2222, 2123, 2022, 2021, 0526, 0525, 0625, 0626, 0527,
      0426, 0425, 2807, 2806, 2907, 2908, 2808, 2708, 2707]
    2: [1213, 2122]
sides:
  Steiner: {home: south}
  Marik: {home: north}
units:
  - {name: Atlas, side: Steiner, size: 4, pv: 52, move: 6", armor: 10, structure: 8, damage: 5/5/2}
  - {name: Zeus, side: Steiner, size: 4, pv: 37, move: 8", armor: 6, structure: 6, damage: 3/3/2}
  - {name: Archer, side: Steiner, size: 3, pv: 39, move: 8", armor: 7, structure: 6, damage: 2/2/2, overheat: 1}
  - {name: Rifleman, side: Steiner, size: 3, pv: 26, move: 8", armor: 4, structure: 5, damage: 2/2/1}
  - {name: Griffin, side: Steiner, size: 2, pv: 30, move: 10"j, armor: 5, structure: 5, damage: 1/2/2}
  - {name: Commando, side: Steiner, size: 1, pv: 17, move: 12", armor: 2, structure: 2, damage: 2/2/0}
  - {name: Manticore, side: Steiner, type: CV, size: 3, pv: 29, move: 8"t, armor: 6, structure: 3, damage: 3/3/2}
  - {name: Bulldog, side: Steiner, type: CV, size: 3, pv: 23, move: 8"t, armor: 3, structure: 3, damage: 2/2/0}
  - {name: Awesome, side: Marik, size: 4, pv: 39, move: 6", armor: 8, structure: 6, damage: 3/3/3}
  - {name: Orion, side: Marik, size: 3, pv: 39, move: 8", armor: 8, structure: 6, damage: 3/3/1, overheat: 1}
  - {name: Thunderbolt, side: Marik, size: 3, pv: 36, move: 8", armor: 7, structure: 6, damage: 3/3/1}
  - {name: Hunchback, side: Marik, size: 2, pv: 28, move: 8", armor: 5, structure: 4, damage: 4/3/0}
  - {name: Wolverine, side: Marik, size: 2, pv: 33, move: 10"j, armor: 6, structure: 5, damage: 3/3/0}
  - {name: Trebuchet, side: Marik, size: 2, pv: 30, move: 10", armor: 4, structure: 4, damage: 2/3/2}
  - {name: Hermes, side: Marik, size: 2, pv: 25, move: 12", armor: 4, structure: 3, damage: 2/1/1}
  - {name: Vedette, side: Marik, type: CV, size: 2, pv: 20, move: 10"t, armor: 3, structure: 3, damage: 2/2/1}
