"""The movement rules of convoy.rules as a programmer would write them for speed, with no engine.

Hexes are linked objects, each crossing's facts are gathered when the board is built, costs are floats (halves are
exact), and whether a vehicle tows is a stored flag. No answer is remembered.
"""

from heapq import heappop, heappush

from benchmarks.ground import CORNERS, neighbors

TRACKED, ARMORED_CAR, TRUCK = range(3)
TERRAIN_COST = {"open": (1.0, 3.0, 4.0), "brush": (2.0, 4.0, 6.0), "woods": (8.0, None, None), "marsh": (None,) * 3}
# The class, the MP and the reverse factor.
COUNTERS = {
    "tank": (TRACKED, 16.0, 4.0),
    "tractor": (TRACKED, 12.0, 4.0),
    "scout": (ARMORED_CAR, 30.0, 2.0),
    "runner": (ARMORED_CAR, 30.0, 4.0),
    "lorry": (TRUCK, 28.0, 3.0),
}
# By facing and then direction: whether the neighbor lies in that arc.
FRONT = [[(direction - facing) % 6 in (0, 1) for direction in range(6)] for facing in range(6)]
REAR = [[(direction - facing) % 6 in (3, 4) for direction in range(6)] for facing in range(6)]
# By facing: each direction that can be taken, and whether that is backwards.
WAYS = [[((facing + turn) % 6, turn > 1) for turn in (0, 1, 3, 4)] for facing in range(6)]


class Hex:
    __slots__ = ("around", "costs", "exits", "label", "level", "node")

    def __init__(self, label, number, terrain="open", level=0):
        self.label, self.node, self.costs, self.level = label, 6 * number, TERRAIN_COST[terrain], float(level)
        self.exits, self.around = {}, [None] * 6


class Vehicle:
    __slots__ = ("bogged", "facing", "hex", "kind", "mp", "reverse_factor", "spent", "towing")

    def __init__(self, entry, place):
        self.kind, self.mp, self.reverse_factor = COUNTERS[entry["counter"]]
        self.hex, self.facing = place, CORNERS.index(entry["facing"])
        self.spent, self.bogged, self.towing = float(entry.get("spent", 0)), entry.get("bogged", False), False


class Game:
    def __init__(self, scenario):
        board, self.phase = scenario["board"], "movement"
        layout = neighbors(*map(int, board["size"].split("x")), letters=True)
        self.hexes = {label: Hex(label, number, **board["hexes"][label]) for number, label in enumerate(layout)}
        self.numbered = list(self.hexes.values())
        for label, around in layout.items():
            for direction, other in enumerate(around):
                if other:
                    side = board["hexsides"].get(f"{label}-{other}") or board["hexsides"].get(f"{other}-{label}", {})
                    here, to, road, wall = self.hexes[label], self.hexes[other], "road" in side, "wall" in side
                    here.exits[to], here.around[direction] = (direction, road, wall), (to, road, wall)
        pieces = scenario["pieces"]
        self.vehicles = {name: Vehicle(one, self.hexes[one["hex"]]) for name, one in pieces.items() if "hex" in one}
        for gun in pieces.values():
            if "carrier" in gun:
                self.vehicles[gun["carrier"]].towing = True

    def order(self, text):
        name, action, label = text.split()
        return self.vehicles[name], action == "reverse", self.hexes[label]

    def cost(self, order):
        vehicle, backwards, to = order
        origin = vehicle.hex
        crossing = origin.exits.get(to)
        if crossing is None or vehicle.bogged or self.phase != "movement":
            return None
        direction, road, wall = crossing
        if backwards:
            if vehicle.towing or not REAR[vehicle.facing][direction]:
                return None
        elif not FRONT[vehicle.facing][direction]:
            return None
        climb = to.level - origin.level
        if road:
            cost = 0.5 + 2.0 * climb if climb > 0.0 else 0.5
        else:
            cost = to.costs[vehicle.kind]
            if cost is None:
                return None
            if climb > 0.0:
                cost += 4.0 * climb
            if wall:
                if vehicle.kind != TRACKED or vehicle.towing:
                    return None
                cost += 1.0
        if backwards:
            cost *= vehicle.reverse_factor
        elif vehicle.towing:
            cost += 1.0
        return cost if cost <= vehicle.mp - vehicle.spent else None

    def reach(self, name):
        """Dijkstra over hex and facing. Gives each hex's least cost, and the parents from which routes can be read."""
        vehicle, hexes = self.vehicles[name], self.numbered
        kind, towing, factor = vehicle.kind, vehicle.towing, vehicle.reverse_factor
        left = -1.0 if vehicle.bogged or self.phase != "movement" else vehicle.mp - vehicle.spent
        start, too_far = vehicle.hex.node + vehicle.facing, left + 0.25
        best, parents, cheapest, frontier = {start: 0.0}, {}, {}, [(0.0, start)]
        while frontier:
            spent, node = heappop(frontier)
            if spent > best[node]:
                continue
            origin, facing = hexes[node // 6], node % 6
            if origin.label not in cheapest:
                cheapest[origin.label] = spent
            total = spent + 1.0
            for turned in (origin.node + (facing + 1) % 6, origin.node + (facing + 5) % 6):
                if total < best.get(turned, too_far):
                    best[turned], parents[turned] = total, node
                    heappush(frontier, (total, turned))
            for direction, backwards in WAYS[facing]:
                crossing = origin.around[direction]
                if crossing is None or (backwards and towing):
                    continue
                to, road, wall = crossing
                climb = to.level - origin.level
                if road:
                    cost = 0.5 + 2.0 * climb if climb > 0.0 else 0.5
                else:
                    cost = to.costs[kind]
                    if cost is None:
                        continue
                    if climb > 0.0:
                        cost += 4.0 * climb
                    if wall:
                        if kind != TRACKED or towing:
                            continue
                        cost += 1.0
                total = spent + (cost * factor if backwards else cost + 1.0 if towing else cost)
                entered = to.node + facing
                if total < best.get(entered, too_far):
                    best[entered], parents[entered] = total, node
                    heappush(frontier, (total, entered))
        return cheapest, parents
