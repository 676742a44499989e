# A patrol on a MegaMek board. The bridge and the mill come with the board.
rules: [battletech]
game: {phase: movement}
board: mill_ford.board

pieces:
  drover: {counter: drover, side: blue, hex: "0406", facing: N}
  skipjack: {counter: skipjack, side: blue, hex: "0606", facing: N}
  terrapin: {counter: terrapin, side: red, hex: "0401", facing: S}

orders:
  - drover move 0405
  - drover move 0404
  - drover move 0403
  - skipjack move 0605
  - skipjack move 0604
  - next
  - drover fire ac10 terrapin rolls=4,3
  - terrapin fire ac5 drover rolls=5,5,3,4
