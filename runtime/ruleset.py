"""Compiled rules, from which games start."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any

from .dice import checked_seed
from .engine import Engine
from .errors import RulesError
from .game import Game
from .state import State


class Ruleset:
    """A ruleset with its overlays and options. It never changes, so threads and games can share it."""

    def __init__(self, code: Mapping[str, Any], texts: Mapping[str, str]) -> None:
        self._engine = Engine(code, texts)
        self.vocabulary = self._engine.vocabulary
        self.description: Mapping[str, Any] = MappingProxyType(self._engine.description)
        self.name: str = self.description["name"]
        self.title: str = self.description["title"]

    def __repr__(self) -> str:
        return f"<Rules {self.name}>"

    def new_game(self, scenario: Mapping[str, Any], seed: int | None = None, real_dice: bool = False) -> Game:
        """Set a scenario up. With `real_dice`, the game asks for each open roll that an order does not give."""
        seed = checked_seed(seed)
        state, drawn = self._engine.set_up(scenario, seed)
        return self._game_type()(self, state, seed, drawn, real_dice)

    def _game_type(self) -> type[Game]:
        return Game

    def _condition(self, text: str, state: State) -> Callable[[State, Any], bool]:
        raise RulesError("Without the compiler, a condition must be a Python function.")
