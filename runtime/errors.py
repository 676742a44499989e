"""Every error that hexrules raises, and the one record that says where and why."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from .rulings import Verdict

Keys = tuple[str | int, ...]


class Diagnostic(NamedTuple):
    """One problem. Lines and columns count from 1, and are 0 where unknown.

    `keys` leads to the entry at fault in plain data, such as `("pieces", "scout", "hex")`, so that
    whoever read that data from a file can fill in the line.
    """

    message: str
    file: str = ""
    line: int = 0
    column: int = 0
    length: int = 1
    source: str = ""
    hint: str = ""
    severity: Literal["error", "warning"] = "error"
    keys: Keys = ()

    @property
    def place(self) -> str:
        if self.file:
            return ":".join(str(part) for part in (self.file, self.line, self.line and self.column) if part)
        return ".".join(map(str, self.keys))

    def __str__(self) -> str:
        lines = [": ".join(part for part in (self.place, self.severity, self.message) if part)]
        if self.source.strip():
            lines += self._quotation()
        if self.hint:
            lines.append(f"    hint: {self.hint}")
        return "\n".join(lines)

    def _quotation(self) -> list[str]:
        start = max(0, self.column - 100) if len(self.source) > 160 else 0
        shown = "".join(c if c.isprintable() else " " for c in self.source[start : start + 160]).rstrip()
        if not self.column:
            return [f"    {shown}"]
        indent = self.column - 1 - start
        return [f"    {shown}", "    " + " " * indent + "^" * max(1, min(self.length, len(shown) - indent))]


class Error(Exception):
    """The ancestor of every hexrules error. `diagnostics` holds each problem found."""

    def __init__(self, problems: str | Diagnostic | Iterable[Diagnostic]) -> None:
        if isinstance(problems, str):
            problems = Diagnostic(problems)
        self.diagnostics: tuple[Diagnostic, ...] = (problems,) if isinstance(problems, Diagnostic) else tuple(problems)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(str(problem).removeprefix("error: ") for problem in self.diagnostics)


class FileError(Error):
    """A file cannot be read or written."""


class RulesError(Error):
    """Rule files, their options or a condition do not compile."""


class ScenarioError(Error):
    """A scenario, board or saved game cannot be used."""


class OrderError(Error):
    """An order, an answer or a query cannot be understood."""


class Fault(Error):
    """A rule went wrong in play, or the work passed a limit. The game is unchanged."""


class Refused(Error):
    """The rules forbid an order. The game is unchanged."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(Diagnostic(refusal.text, refusal.file, refusal.line) for refusal in verdict.refusals)
        self.verdict = verdict

    def __str__(self) -> str:
        reasons = " ".join(f"{refusal.text} ({refusal.rule})" for refusal in self.verdict.refusals)
        return f"`{self.verdict.order}` is refused: {reasons}"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.verdict,)


class DataWarning(UserWarning):
    """A file loaded, but holds something that the rules do not model."""


def a_or_an(words: str) -> str:
    """The words with their article. A leading `u` mostly sounds as in "unit"."""
    return f"{'an' if words[:1].lower() in 'aeio' else 'a'} {words}"


def suggestion(word: str, known: Iterable[str]) -> str:
    """A hint for a name that is not among the known ones."""
    import difflib  # Only a failure pays for the import.

    names = {name.casefold(): name for name in known}
    if close := difflib.get_close_matches(word[:100].casefold(), names, n=1):
        return f"Did you mean `{names[close[0]]}`?"
    if 0 < len(names) <= 12:
        return f"The choices are {', '.join(names.values())}."
    return ""
