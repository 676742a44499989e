"""The compiler from end to end: files, declarations, checked program, Python."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import CodeType
from typing import Any

from hexrules.compiler.check import check
from hexrules.compiler.emit import emit
from hexrules.compiler.gather import gather
from hexrules.compiler.link import link
from hexrules.compiler.report import Report
from hexrules.compiler.shelf import Shelf
from hexrules.compiler.world import Program
from hexrules.runtime.errors import Diagnostic, RulesError


def analyse(roots: Sequence[str], shelf: Shelf, options: Mapping[str, Any]) -> Program:
    report = Report(shelf.texts)
    with _within_reason(roots[-1]):
        layers = gather(roots, shelf, report)
        linked = link(layers, report)
        return check(linked, options, report)


def translate(program: Program, traces: bool = False) -> tuple[str, CodeType]:
    """The Python for a program, as source and as bytecode."""
    with _within_reason(program.linked.layers[-1].file):
        source = emit(program, traces)
        return source, compile(source, "<compiled rules>", "exec")


@contextmanager
def _within_reason(file: str) -> Iterator[None]:
    try:
        yield
    except (RecursionError, MemoryError):
        hint = "Shorten the longest chain of `let`s, `elif`s, waivers or formulas that build on each other."
        raise RulesError(Diagnostic("These rules are too deeply entangled to compile.", file, hint=hint)) from None
