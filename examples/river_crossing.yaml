# An amphibious tank swims a river in a heavy current, is swept downstream, and lands.
rules: [asl]
sides: [russian]
game: {phase: movement, current: heavy, flow: E}
board:
  size: 14x9
  hexes:
    A4 A5 B3 B4 C4 C5 D3 D4 E4 E5 F4 F5 G5 G6 H5 H6 I5 I6 J4 J5 K4 K5 L3 L4 M4 M5 N3 N4: {terrain: water, level: -1}
    A6 B5 J3: marsh
    F0 F1 G1 G2 H1 C8 D7 D8 E8: woods
    F3 G4 K7: brush
    B1 K1: wooden_building
    J8: stone_building
    L1 M1 M2 N1: grain
    F8 G9 H8 H9: orchard
    L7 L8 M7 M8 M9 N7 N8: {level: 1}
  hexsides:
    C1-C2-D2: road
    I9-I8-J7-K8-L7-M8-N8: road
    H8-H7 H8-G8 H8-I8: hedge
pieces:
  t37: {counter: t_37, side: russian, hex: D2, facing: SE, moving: yes}
orders:
  - t37 move D3 rolls=2,3       # With no radio, it first passes an NTC.
  - t37 move D4
  - next
  - next
  - next
  - next choose=E5              # It drifts as the advance phase begins, and its owner says where.
  - next
  - next
  - next
  - next
  - t37 move E6 rolls=3,3,2,2   # A new turn: another NTC, then the bog check for landing.
  - t37 move F6
  - t37 stop
