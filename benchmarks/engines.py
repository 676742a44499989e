"""The same movement check in two general rule engines, each as one precompiled expression.

They know no board, so each order's facts are gathered beforehand, outside the timing. That favours them.
"""

from benchmarks.by_hand import TRACKED

REFUSED = -1.0

# Only one of them can name an intermediate result, so the price is spelled out where it is needed.
_PRICE = (
    "(((road ? 0.5 : terrain) + (climb > 0.0 ? climb * (road ? 2.0 : 4.0) : 0.0) + (wall AND !road ? 1.0 : 0.0))"
    " * (backwards ? factor : 1.0) + (towing ? 1.0 : 0.0))"
)
_BANNED = (
    "!movement OR bogged OR (backwards ? (towing OR (clock != 5 AND clock != 7)) : (clock != 11 AND clock != 1))"
    " OR (!road AND (terrain < 0.0 OR (wall AND (!tracked OR towing))))"
)
_CHECK = f"({_BANNED}) ? -1.0 : ({_PRICE} <= left ? {_PRICE} : -1.0)"


def facts(game, order):
    vehicle, backwards, to = order
    direction, road, wall = vehicle.hex.exits[to]
    return {
        "movement": game.phase == "movement",
        "bogged": vehicle.bogged,
        "backwards": backwards,
        "towing": vehicle.towing,
        "tracked": vehicle.kind == TRACKED,
        "clock": (2 * direction - 2 * vehicle.facing - 1) % 12,
        "road": road,
        "wall": wall,
        "terrain": to.costs[vehicle.kind] or REFUSED,
        "climb": to.level - vehicle.hex.level,
        "factor": vehicle.reverse_factor,
        "left": vehicle.mp - vehicle.spent,
    }


def checks():
    """For each engine, a function from facts to the cost, or to REFUSED."""
    import cel
    import zen

    in_zen = _CHECK.replace("AND", "and").replace("OR", "or").replace("!=", "<>").replace("!", "not ")
    return {
        "zen-engine": zen.compile_expression(in_zen.replace("<>", "!=")).evaluate,
        "CEL": cel.compile(_CHECK.replace("AND", "&&").replace("OR", "||")).execute,
    }
