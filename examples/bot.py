"""A bot that drives a piece toward a hex. It knows no rule, so any house rule binds it.

python examples/bot.py examples/ambush.yaml panzer I4 asl [examples/deep_mud.rules ...]
"""

import argparse

import hexrules

# A roll of the dice on the way is worth this many hexes of progress.
CAUTION = 2


def distances(game, goal):
    """Each hex's distance from the goal."""
    found, waiting = {goal: 0}, [goal]
    for label in waiting:
        for neighbor in game.hexes[label]["neighbors"]:
            if neighbor not in found:
                found[neighbor] = found[label] + 1
                waiting.append(neighbor)
    return found


def drive(game, piece, goal):
    """Play the most promising route, for as long as the dice allow. Yields each order's result."""
    away = distances(game, game.hexes[goal]["label"])
    routes = game.reach(piece).values()
    best = min(routes, key=lambda route: (away[route.hex] + CAUTION * len(route.risks), route.cost), default=None)
    for order in best.orders if best else ():
        if not game.allows(order):
            return
        result = game.apply(order)
        while result.pending:
            result = game.answer(result.pending.choices[0])
        yield result


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("scenario", "piece", "goal"):
        parser.add_argument(name)
    parser.add_argument("rulesets", nargs="+")
    parser.add_argument("--seed", type=int)
    arguments = parser.parse_args()
    try:
        game = hexrules.load(*arguments.rulesets).new_game(arguments.scenario, seed=arguments.seed)
        if arguments.goal not in game.hexes:
            parser.error(f"{arguments.goal} is not on the board.")
        for result in drive(game, arguments.piece, arguments.goal):
            print(f"{result.order:24} cost {result.cost}", *result.log, sep="\n    ")
    except hexrules.Error as error:
        raise SystemExit(str(error)) from None
    print(f"{arguments.piece} ends in {game.pieces[arguments.piece]['hex']}.")


if __name__ == "__main__":
    main()
