rules: [thaw.rules]
options: {stall_on: 10}
sides: [german, russian]
game: {phase: movement}
board:
  file: valley.yaml
  hexes:
    C5: [brush, smoke]
pieces:
  truck: {counter: opel_blitz, side: german, hex: A4, facing: E}
  gun: {counter: pak_35, side: german, carrier: truck}
  bikes: {counter: motorcycles_3, side: german, hex: C2, facing: E, moving: yes}
  riders: {counter: squad, side: german, carrier: bikes}
orders:
  - truck start
  - truck move B3
  - truck move C4
  - truck move D3
  - bikes split
