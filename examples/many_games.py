"""Plays thousands of seeded games on any `concurrent.futures` executor, and counts how they end.

    python examples/many_games.py [--games 10000] [--dask]

A game depends on its seed alone, so every executor gives the same counts.
"""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, as_completed

from rich.console import Console
from rich.progress import track

import hexrules

# Is it worth driving a tank through two hexes of woods?
SCENARIO = {
    "game": {"phase": "movement"},
    "board": {"size": "8x6", "hexes": {"D3 E4": "woods"}},
    "pieces": {"tank": {"counter": "pzkpfw_ivh", "side": "german", "hex": "C4", "facing": "E", "moving": True}},
}
ORDERS = ["tank move D3", "tank move E4"]
BATCH = 250


def play(game):
    """One game, to its outcome. Put your own players here."""
    for order in ORDERS:
        if not game.allows(order):
            break
        game.apply(order)
    tank = game.pieces["tank"]
    return f"{'bogged' if tank['bogged'] else 'through'} in {tank['hex']}"


def play_batch(opening, seeds):
    """Runs in a worker. The opening position arrives pickled, with its rules, which the worker compiles once."""
    return [play(opening.copy(seed=seed)) for seed in seeds]


def play_many(executor, opening, games):
    """The outcome of each game, by seed."""
    seeds = range(games)
    batches = [executor.submit(play_batch, opening, seeds[start : start + BATCH]) for start in seeds[::BATCH]]
    for batch in track(as_completed(batches), "Playing", total=len(batches), console=Console(stderr=True)):
        batch.result()  # A failure shows at once, not at the end.
    return [outcome for batch in batches for outcome in batch.result()]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--workers", type=int, help="how many processes (default: one for each core)")
    parser.add_argument("--dask", action="store_true", help="use a local Dask cluster, not a process pool")
    arguments = parser.parse_args()
    opening = hexrules.load("asl").new_game(SCENARIO, seed=0)
    if arguments.dask:
        try:
            from distributed import Client
        except ImportError:
            parser.error('Dask is not installed. It comes with the extra: pip install ".[dask]"')
        with Client(n_workers=arguments.workers, threads_per_worker=1, dashboard_address=None) as client:
            outcomes = play_many(client.get_executor(), opening, arguments.games)
    else:
        with ProcessPoolExecutor(arguments.workers) as executor:
            outcomes = play_many(executor, opening, arguments.games)
    for outcome, count in sorted(Counter(outcomes).items()):
        print(f"{count:8,} {count / len(outcomes):6.1%}  {outcome}")
    print(f"The exact chance of bogging down is {float(opening.odds(ORDERS, 'tank.bogged')):.1%}.")


if __name__ == "__main__":
    main()
