"""The shipped games, and how they bear ten times the board, the pieces and the rules."""

import gc
import json
import random
import tempfile
import tracemalloc
from pathlib import Path
from typing import NamedTuple

import hexrules
from benchmarks import ground, processes
from benchmarks.timing import agree, duration, over, race, table

ACTIVE = 20
USUAL, LARGE = (32, 32), (102, 100)
# The pieces that get orders stand within these columns and rows, and all others from this row on.
NEAR = range(5, 17)
FAR = 22
SEARCHED = 5


class Setting(NamedTuple):
    rulesets: tuple[str, ...]
    scenario: dict
    scenario_file: str


def scenario(kit, size, pieces):
    def in_clear_ground(columns, rows):
        layout = ground.labels(*size, kit.letters)
        found = [layout[column, row] for column in columns for row in rows]
        found = [label for label in found if set(board["hexes"][label]) == {"level"}]
        random.Random(1).shuffle(found)
        return found

    board = ground.board(kit, *size)
    active = ground.force(kit, in_clear_ground(NEAR, NEAR)[:ACTIVE])
    far = in_clear_ground(range(1, USUAL[0] + 1), range(FAR, USUAL[1] + 1))
    others = ground.force(kit, far[: pieces - ACTIVE], "far")
    return {"game": {"phase": "movement"}, "board": board, "pieces": active | others}


def more_rules(name):
    """Nine more rules for each that there is, spread over the same actions and events. Each bans a later turn."""
    description = hexrules.load(name).description
    targets = [rule["targets"][0] for rule in description["rules"].values()]
    bannable = [target for target in targets if "." not in target and target not in description["values"]]
    return f"ruleset more extends {name}\n" + "".join(
        f'rule more_{n} on {bannable[n % len(bannable)]}:\n    "Not now."\n    forbid when game.turn == {n + 100}\n'
        for n in range(9 * len(targets))
    )


def settings(name, kit, folder):
    (overlay := folder / "more.rules").write_text(more_rules(name))
    usual = scenario(kit, USUAL, ACTIVE)
    for number, (title, rulesets, data) in enumerate(
        [
            ("Usual", (name,), usual),
            ("10x the board", (name,), scenario(kit, LARGE, ACTIVE)),
            ("10x the pieces", (name,), scenario(kit, USUAL, 10 * ACTIVE)),
            ("10x the rules", (str(overlay),), usual),
        ]
    ):
        yield title, Setting(rulesets, data, str(folder / f"{number}.json"))


def orders(game):
    """For each active piece: both turns, and a move and a reverse to each neighbor."""
    found = []
    for name in list(game.pieces)[:ACTIVE]:
        around = game.hexes[game.pieces[name]["hex"]]["neighbors"]
        found += [f"{name} {action} {label}" for action in ("move", "reverse") for label in around]
        found += [f"{name} turn left", f"{name} turn right"]
    return [game.order(text) for text in found]


def apply_and_undo(game):
    def play(order):
        game.apply(order)
        game.undo()

    return play


def held_by(make):
    """What a function makes, and the bytes that it holds."""
    gc.collect()
    tracemalloc.start()
    made = make()
    gc.collect()
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return made, size


def measure(name, kit, folder):
    chosen = dict(settings(name, kit, folder))
    games, figures = {}, {title: {} for title in chosen}
    for title, setting in chosen.items():
        hexrules.load(*setting.rulesets).new_game(setting.scenario)  # So that imports are not counted.
        rules, rules_size = held_by(lambda setting=setting: hexrules.load(*setting.rulesets))
        games[title], game_size = held_by(lambda rules=rules, setting=setting: rules.new_game(setting.scenario, seed=1))
        figures[title] |= {"Memory of the rules": rules_size, "Memory of a game": game_size}
    tried = {title: orders(game) for title, game in games.items()}
    agree("the cost", tried["Usual"], {title: map(game.cost, tried[title]) for title, game in games.items()})
    legal = {title: list(filter(game.allows, tried[title])) for title, game in games.items()}
    searched = dict.fromkeys(games, list(games["Usual"].pieces)[:SEARCHED])
    for what, function, inputs in [
        ("`cost`, allowed orders", lambda game: game.cost, legal),
        ("`cost`, all orders", lambda game: game.cost, tried),
        ("`check`, all orders", lambda game: game.check, tried),
        ("`apply` and `undo`", apply_and_undo, legal),
        ("`reach`", lambda game: game.reach, searched),
        ("`copy`", lambda game: lambda _: game.copy(), searched),
    ]:
        for title, seconds in race({title: over(function(games[title]), inputs[title]) for title in games}).items():
            figures[title][what] = seconds / len(inputs[title])
    for title, setting in chosen.items():
        Path(setting.scenario_file).write_text(json.dumps({**setting.scenario, "orders": [str(legal[title][0])]}))
        figures[title]["`hexrules run`"] = processes.run_time(setting.scenario_file, *setting.rulesets)
    usual = games["Usual"]
    reached = sum(len(usual.reach(piece)) for piece in searched["Usual"]) // SEARCHED
    return figures, (
        f"`{name}` has {len(usual.rules.description['rules'])} rules. Of {len(tried['Usual'])} orders, "
        f"{len(legal['Usual'])} are allowed. A search finds {reached} hexes on average."
    )


def report():
    for name, kit, example in (("asl", ground.ASL, "ambush.yaml"), ("battletech", ground.BATTLETECH, "mill_ford.yaml")):
        with tempfile.TemporaryDirectory() as folder:
            figures, setting = measure(name, kit, Path(folder))
        start_up = processes.run_time(str(Path(__file__).parents[1] / "examples" / example))
        yield f"{setting}\n`hexrules run examples/{example}` takes {duration(start_up)}."
        usual = figures.pop("Usual")
        rows = [
            [what, *_cells(what, figure), *(f"{other[what] / figure:.2f}x" for other in figures.values())]
            for what, figure in sorted(usual.items(), key=lambda pair: pair[0].startswith("Memory"))
        ]
        yield table([f"`{name}`", "Usual", "A second", *figures], rows)


def _cells(what, figure):
    if what.startswith("Memory"):
        return f"{figure / 1e6:.2f} MB", ""
    return duration(figure), f"{float(f'{1 / figure:.2g}'):,.0f}" if figure < 0.1 else ""
