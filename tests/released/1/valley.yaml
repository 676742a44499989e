format: 1
size: 8x6
hexes:
  D3 E3: meadow
  F2..G3: {terrain: woods, level: 1}
hexsides:
  A4-B3-C4: road
  D4-E4: hedge
