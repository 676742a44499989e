# Live minefields stand out from the plain markers of `battletech`, and a structure's class shows.

pieces:
  Minefield: {color: "#b3322a"}
  industrial: {color: "#a8adb3"}
  reinforced: {color: "#77808a"}
