"""A game that can be saved to a file."""

from __future__ import annotations

from hexrules.runtime import game


class Game(game.Game):
    __slots__ = ()
