# A wreck blocks the road through the woods, so the panzer takes to the fields and slips round the farm.
rules: [asl]
sides: [german, russian]
game: {phase: movement}
board:
  size: 12x7
  hexes:
    E4 E5 D5 F4 F5 E6 B1 C1 J5 K6 K5: woods
    F2: stone_building
    I2: wooden_building
    G6 H5 H6 I6 I7: grain
    B5 B6 C6: orchard
    D1 H1: brush
    J1 K1 K2 L1 L2: {level: 1}
    L0: {terrain: woods, level: 1}
  hexsides:
    A4-B3-C4-D3-E4-F3-G4-H3-I4-J3-K4-L3: road
    G5-G6 G5-H5 H4-H5 I5-H5 I5-I6: hedge
    I2-I3 I2-H2 I2-J2: wall
pieces:
  panzer: {counter: pzkpfw_ivh, side: german, hex: C4, facing: E, moving: yes, ce: yes}
  truck: {counter: opel_blitz, side: german, hex: A4, facing: E}
  wreck: {kind: Wreck, hex: E4, facing: E}
  t34: {counter: t_34_m41, side: russian, hex: K5, facing: W}
orders:
  - panzer move D3
  - panzer move E3
  - panzer bypass F2
  - panzer move G3
  - panzer stop
