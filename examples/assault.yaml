# A raid across a river on a walled hilltop post.
#
#     hexrules run examples/assault.yaml
#     hexrules run examples/assault.yaml --rules battletech
#
# Under plain `battletech` the minefields are only markers, a turret is an easy target, and a Mech walks
# through the wall. Under `fortifications` the mines are hidden and live, and the Mech climbs over.
rules: [fortifications]
sides: [raiders, garrison]
game: {phase: movement}

board:
  size: 17x13
  hexes:
    # The post's hill, and a knoll on each flank
    0701..1103 0601 1201: {level: 1}
    0801 0901 1001 0902 0802 1002: pavement
    0303 0304 0402 0404 0504 0203 1304 1402 1404 1503 1504 1603: {level: 1}
    0403 1403: {level: 2}
    0303 1503 1603 0502: rough
    # The river, with a lake to the west and reeds to the east
    0308 0408 0508 0607 0707 0807 0907 1007 1108 1208 1309 1408 1508 1607 1707 0108 0110 0210 0310: {depth: 1}
    0109 0208 0209 0309: {depth: 2}
    0409 0509 0207 0111: sand
    1409 1509 1608 1708: swamp
    # Woods and ruins
    0101 0102 0202 0301 0105 0106 0206 0306 1601 1702 1501 1506 1605 1705 1206: light_woods
    0201 0205 1701 1606 1706: heavy_woods
    0411 0512 0611 0312 0313 0613 0713 1211 1312 1411 1213 1513 1612: light_woods
    0412 0513 0413 0612 1412 1313 1413 1512: heavy_woods
    1610 1611 1710 1711 1511: {level: 1}
    1711 1712 0606: rough
    1010 1011: rubble
  hexsides:
    0913-0912-0911-0910-0909-0908-0907-0906-0905-0904-0903-0902: road
    0905-1005-1106-1205-1306-1405: road

pieces:
  drover: {counter: drover, side: raiders, hex: "0910", facing: N}
  linnet: {counter: linnet, side: raiders, hex: "0709", facing: N}
  millstone: {counter: millstone, side: raiders, hex: "1110", facing: N}
  truck: {counter: tinker, side: raiders, hex: "0912", facing: N}
  platoon: {counter: gun_platoon, side: raiders, carrier: truck}

  bridge: {kind: Bridge, hex: "0907", points: 60}
  barn: {kind: Building, hex: "0811", levels: 1, points: 15}
  headquarters: {kind: Building, side: garrison, hex: "0901", covers: ["0801", "1001"], levels: 2, points: 100}
  west_wall: {kind: Wall, side: garrison, hex: "0704", covers: ["0804", "0603", "0602"], levels: 2, points: 60}
  east_wall: {kind: Wall, side: garrison, hex: "1104", covers: ["1004", "1203", "1202"], levels: 2, points: 60}
  gate_gun:
    {kind: Turret, side: garrison, hex: "0903", facing: S, weapons: [ac5], ammo: {ac5: 20}, armor: {turret: 24, base: 24}}
  hill_gun: {kind: Turret, side: garrison, hex: "1403", facing: SW, weapons: [ppc], armor: {turret: 40, base: 40}}
  tank: {counter: terrapin, side: garrison, hex: "0403", facing: SE}
  road_mines: {kind: Minefield, side: garrison, hex: "0906"}
  ford_mines: {kind: Minefield, side: garrison, hex: "0708"}
  bank_mines: {kind: Minefield, side: garrison, hex: "1107"}

orders:
  - drover move 0909
  - drover move 0908
  - drover move 0907
  - drover move 0906
  - linnet jump 0705 N
  - millstone move 1109
  - next
  - drover fire ac10 gate_gun
  - millstone fire ppc hill_gun
  - gate_gun fire ac5 drover
  - next
  - next
  - next
  - next
  - next
  - linnet move 0704
