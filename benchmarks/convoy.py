"""hexrules against hand-written Python and other engines, on convoy.rules."""

import random
from fractions import Fraction
from pathlib import Path

import hexrules
from benchmarks import by_hand, engines, ground, processes
from benchmarks.timing import agree, duration, over, race, table

RULES = Path(__file__).with_name("convoy.rules")
VEHICLES = 500


def scenario(columns=33, rows=10):
    """Vehicles all over the first 33x10 hexes. Some have moved, some tow, and a few are bogged."""
    chance = random.Random(1)
    pieces = ground.force(ground.CONVOY, chance.choices(list(ground.neighbors(33, 10, True)), k=VEHICLES))
    for name, vehicle in list(pieces.items()):
        vehicle.update(spent=Fraction(chance.choice((0, 0, 1, 5, 16)), 2), bogged=chance.random() < 0.02)
        if vehicle["counter"] in ("tractor", "lorry") and chance.random() < 0.5:
            pieces[f"gun_{name}"] = {"counter": "light_gun", "side": "blue", "carrier": name}
    return {"board": ground.board(ground.CONVOY, columns, rows), "pieces": pieces}


def orders(hand):
    """For each vehicle, a move to each front hex, a reverse to each rear one, and a move to one of its flanks."""
    found = [
        f"{name} {action} {crossing[0].label}"
        for name, vehicle in hand.vehicles.items()
        for turn, action in enumerate(("move", "move", "move", "reverse", "reverse"))
        if (crossing := vehicle.hex.around[(vehicle.facing + turn) % 6])
    ]
    random.Random(2).shuffle(found)
    return found


def check_rows(game, hand):
    """A sentence on what was compared, then the rows."""
    texts = orders(hand)
    contenders = {
        "hexrules": (game.cost, [game.order(text) for text in texts]),
        "hand-written Python": (hand.cost, by_hand_orders := [hand.order(text) for text in texts]),
    }
    facts = [engines.facts(hand, order) for order in by_hand_orders]
    contenders |= {name: (check, facts) for name, check in engines.checks().items()}
    answers = {
        name: [None if cost == engines.REFUSED else cost for cost in map(*pair)] for name, pair in contenders.items()
    }
    agree("the cost", texts, answers)
    allowed = sum(cost is not None for cost in answers["hexrules"])
    yield f"The contenders agree on {len(texts):,} orders, of which {allowed:,} are allowed."
    contenders["empty"] = game.cost, [_emptied(game.order(text)) for text in texts]
    times = {
        name: total / len(texts) for name, total in race({n: over(*pair) for n, pair in contenders.items()}).items()
    }
    ours = times.pop("hexrules")
    yield at_most(
        "`game.cost`, against hand-written Python", ours, by_hand_time := times.pop("hand-written Python"), 1.5
    )
    yield at_most("The same, with a check that does nothing", times.pop("empty"), by_hand_time, None)
    for name, theirs in times.items():
        yield faster(f"`game.cost`, against {name}", ours, theirs, 4)


def _emptied(order):
    """An order whose compiled check is replaced by nothing, to show what the way to it costs."""
    roster, _, arguments = order._binding
    object.__setattr__(order, "_binding", (roster, lambda state, arguments: None, arguments))
    return order


def reach_rows(game, hand):
    """A sentence on what was compared, then the rows."""
    names = list(hand.vehicles)[:50]

    def costs(name):
        return {label: route.cost for label, route in game.reach(name).items()}

    answers = {"hexrules": list(map(costs, names)), "by hand": [hand.reach(name)[0] for name in names]}
    agree("the reach", names, answers)
    yield f"Both searches agree on the {sum(map(len, answers['hexrules'])):,} hexes that {len(names)} vehicles reach."
    times = race({"search": over(game.reach, names), "read": over(costs, names), "hand": over(hand.reach, names)})
    search, read, theirs = (total / len(names) for total in times.values())
    yield at_most("`game.reach`, against a hand-written Dijkstra", search, theirs, 2.5)
    yield at_most("The same, and reading the route to every hex", read, theirs, None)


def copy_row(small):
    large = small.rules.new_game(scenario(200, 200), seed=1)
    return at_most(
        "`game.copy` on 200x200, against 33x10", *race({"large": large.copy, "small": small.copy}).values(), 2
    )


def load_row():
    cold, cached = processes.load_times("asl")
    return faster('A cached `load("asl")`, against a cold one', cached, cold, 10)


def at_most(what, ours, theirs, bound):
    target = f"at most {bound}x{'' if ours <= theirs * bound else ', **missed**'}" if bound else ""
    return what, duration(ours), duration(theirs), f"{ours / theirs:.2f}x the time", target


def faster(what, ours, theirs, bound):
    target = f"{bound}x faster{'' if ours * bound <= theirs else ', **missed**'}"
    return what, duration(ours), duration(theirs), f"{theirs / ours:.1f}x faster", target


def report():
    game, hand = hexrules.load(RULES).new_game(scenario(), seed=1), by_hand.Game(scenario())
    (on_costs, *costs), (on_routes, *routes) = check_rows(game, hand), reach_rows(game, hand)
    yield f"{on_costs}\n{on_routes}"
    yield table(["Measure", "Time", "Against", "Ratio", "Target"], [*costs, *routes, copy_row(game), load_row()])
