hexes:
  debris: {color: "#d6d0bd", symbol: stones, ink: "#857c6c"}
