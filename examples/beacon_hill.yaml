# Beacon Hill: the raiders ride for the fire before the wardens' spears come up.
rules: [beacon_hill.rules]
sides: [raiders, wardens]
board:
  size: 9x7
  hexes:
    0504: [hill, beacon]
    0604 0503 0603 0605: hill
    0301 0401 0302 0706 0807 0707: forest
    0207 0307 0801: lake
  hexsides:
    0306-0406 0306-0407 0306-0405 0305-0405: stream
pieces:
  outriders: {counter: riders, side: raiders, hex: 0204}
  reavers: {counter: spears, side: raiders, hex: 0203}
  prowlers: {counter: scouts, side: raiders, hex: 0106}
  watch: {counter: scouts, side: wardens, hex: 0504}
  levy: {counter: spears, side: wardens, hex: 0904}
  marshal: {counter: riders, side: wardens, hex: 0906}
orders:
  - outriders move 0304
  - outriders move 0404
  - next
  - outriders attack watch rolls=5 choose=0604
