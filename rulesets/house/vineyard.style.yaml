hexes:
  vineyard: {color: "#cfd39a", symbol: vines, ink: "#7d5a86"}
