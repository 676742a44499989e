# Three T-34s have no radios, so they climb the hill as a platoon. Then one goes on alone.
rules: [asl]
sides: [russian, german]
game: {phase: movement}
board:
  size: 14x9
  hexes:
    A1 A2 B1 B8 C8 C9 D8 I1 J0 J1: woods
    D1 D2 E1 E2 F1: grain
    C6 D6 F8: brush
    E4 F3 F4 F5 G3 G4 G5 G6 H2 H3 H5 H6 I3 I6 J3 J5: {level: 1}
    H4 I4: {level: 2}
    I5: {terrain: crag, level: 2}
    J4: {terrain: woods, level: 1}
    L6 M8: wooden_building
    M6: stone_building
    L2 M2 M3 N2: orchard
    K8: shellholes
  hexsides:
    A7-B6-C7-D7-E8-F7-G8-H7-I8-J7-K8-L7-M7-N7: road
    L6-K6 L6-K7 L6-L5 M6-L5 M6-M5: wall
pieces:
  lead: {counter: t_34_m41, side: russian, hex: C4, facing: E, moving: yes}
  left: {counter: t_34_m41, side: russian, hex: B3, facing: E, moving: yes}
  right: {counter: t_34_m41, side: russian, hex: B4, facing: E, moving: yes}
  pak: {counter: pak_40, side: german, hex: L6, facing: W}
  crew: {counter: crew, side: german, hex: L6}
orders:
  - lead form_platoon left,right
  - lead move D3
  - left move C4
  - right move C5
  - lead end_impulse
  - lead move E4       # The climb costs 5 MP, and so the impulse costs all three 5.
  - left move D3
  - right move D4
  - lead end_impulse
  - lead leave_platoon rolls=2,3
  - lead move F3
  - lead move G4
  - lead stop
  - left stop
  - right stop
  - left end_impulse
