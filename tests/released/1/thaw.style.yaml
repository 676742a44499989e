hexes:
  meadow: {color: "#b9d9a0", symbol: ripple}
