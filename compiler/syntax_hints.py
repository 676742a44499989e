"""Says in a player's words why the grammar could not take a token."""

from __future__ import annotations

from collections.abc import Sequence

from hexrules.compiler.tokens import Line, Mistake, Token


def explain(tokens: Sequence[Token], wanted: set[str], brackets: Sequence[Token], lines: Sequence[Line]) -> Mistake:
    found = tokens[-1]
    return Mistake(found.span, f"`{found.text or found.type}` does not belong here.", " ".join(sorted(wanted)))
