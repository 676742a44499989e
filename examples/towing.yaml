# A truck fetches an anti-tank gun and tows it over the bridge, while a tractor drops an 88 on the ridge.
rules: [asl]
sides: [german, russian]
game: {phase: movement}
board:
  size: 14x8
  hexes:
    B3 D5: wooden_building
    C4: stone_building
    A7 B6 B7 C7: orchard
    B1 C1 C2 D1: grain
    F0 F1 F2 F3 F5 G6 G7 G8: {terrain: shallow_stream, level: -1}
    F4: shallow_stream
    H0 H1 I1 H7 I7 I8: woods
    G2 H6: brush
    J2 J3 J4 J5 K2 K3 K4 K5 K6 L1 L2 L5 L6 M2 M6: {level: 1}
    L3 L4 M3 M5: {level: 2}
    M4 N3 N4: {terrain: woods, level: 2}
    N2 N5: {terrain: woods, level: 1}
  hexsides:
    A5-B4-C5-D4-E5-F4-G5-H4-I5-J4-K5-L5-M6-N6: road
    B6-B5 B6-C6 C7-C6 C7-D6: hedge
    K4-J3 K3-J3 K3-J2: wall
pieces:
  opel: {counter: opel_blitz, side: german, hex: A5, facing: E}
  squad: {counter: squad, side: german, carrier: opel}
  pak: {counter: pak_35, side: german, hex: C5, facing: E}
  crew: {counter: crew, side: german, hex: C5}
  tractor: {counter: sdkfz_7, side: german, hex: J4, facing: E, moving: yes}
  flak: {counter: flak_18, side: german, carrier: tractor}
  gunners: {counter: crew, side: german, carrier: tractor}
orders:
  - tractor move K5
  - tractor stop
  - tractor unhook flak     # A circled M# takes two thirds of the MP.
  - opel start
  - opel move B4
  - opel move C5
  - opel stop
  - opel hook_up pak crew
  - opel start
  - opel move D4            # Each hex now costs 1 MP more.
  - opel move E5
  - opel move F4
  - opel move G5
  - opel move H4
  - opel stop
