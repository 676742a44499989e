"""Seeded boards and forces, as plain data that each contender reads into structures of its own."""

import random
from typing import NamedTuple

# Clockwise from the north: the step to each neighbor, from a column that lies high and from one that lies low.
STEPS = (
    ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 0), (-1, -1)),
    ((0, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)),
)
CORNERS = ("NE", "E", "SE", "SW", "W", "NW")
SIDES = ("N", "NE", "SE", "S", "SW", "NW")


class Kit(NamedTuple):
    """What boards and forces are made of under one ruleset. A repeated entry is that much more common."""

    letters: bool
    terrain: list[dict]
    hexsides: list[dict]
    counters: list[str]
    extras: dict


CONVOY = Kit(
    True,
    [{}] * 13 + [{"terrain": "brush"}] * 3 + [{"terrain": "woods"}] * 3 + [{"terrain": "marsh"}],
    [{}] * 15 + [{"road": True}] * 3 + [{"wall": True}, {"road": True, "wall": True}],
    ["tank", "tractor", "scout", "runner", "lorry"],
    {},
)
ASL = Kit(
    True,
    [{}] * 12 + [{"terrain": name} for name in ("brush", "grain", "orchard", "woods", "stone_building")],
    [{}] * 16 + [{"road": True}] * 2 + [{"wall": True}, {"hedge": True}],
    ["pzkpfw_ivh", "t_34_m41", "m4_sherman", "spw_251", "opel_blitz"],
    {"moving": True},
)
BATTLETECH = Kit(
    False,
    [{}] * 12 + [{"light_woods": True}] * 3 + [{"heavy_woods": True}, {"rough": True}, {"depth": 1}],
    [{}] * 9 + [{"road": True}],
    ["linnet", "drover", "millstone", "terrapin", "skipjack"],
    {},
)


def labels(columns, rows, letters):
    """Each hex's label, by column and row."""
    width = max(2, len(str(max(columns, rows))))
    return {
        (column, row): f"{chr(65 + (column - 1) % 26) * ((column + 25) // 26)}{row}"
        if letters
        else f"{column:0{width}}{row:0{width}}"
        for column in range(1, columns + 1)
        for row in range(0 if letters and column % 2 == 0 else 1, rows + 1)
    }


def neighbors(columns, rows, letters):
    """For each hex's label, the labels of its six neighbors, with None beyond the edge."""
    layout = labels(columns, rows, letters)
    return {
        label: [layout.get((column + right, row + down)) for right, down in STEPS[column % 2 == 0]]
        for (column, row), label in layout.items()
    }


def board(kit, columns, rows):
    """A hex's ground depends on its place alone, so a small board is a corner of every larger one."""
    hexes, hexsides, around = {}, {}, neighbors(columns, rows, kit.letters)
    for (column, row), label in labels(columns, rows, kit.letters).items():
        chance = random.Random(1000 * column + row)
        hexes[label] = {**chance.choice(kit.terrain), "level": chance.choice((0, 0, 0, 0, 1))}
        for other, features in zip(around[label][1:4], chance.choices(kit.hexsides, k=3), strict=True):
            if other and features:
                hexsides[f"{label}-{other}"] = features
    return {"size": f"{columns}x{rows}", "hexes": hexes, "hexsides": hexsides}


def force(kit, labels, prefix="v"):
    """One piece in each of the hexes given."""
    chance = random.Random(prefix)
    return {
        f"{prefix}{number}": {
            "counter": kit.counters[number % len(kit.counters)],
            "side": "blue",
            "hex": label,
            "facing": chance.choice(CORNERS if kit.letters else SIDES),
            **kit.extras,
        }
        for number, label in enumerate(labels)
    }
