"""Traces a disagreement back to the changes that it turns on."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache

from hexrules.compiler import syntax
from hexrules.compiler.program import Do, Roll, Stop, Write, walk
from hexrules.compiler.scope import names_in
from hexrules.runtime.plain import spoken
from hexrules.tools.changes import Change
from hexrules.tools.diff.situations import Situation
from hexrules.tools.diff.trials import Disagreement, Pair, Trial

Cause = tuple[str, ...]


def cause_name(change: Change) -> str:
    """The cells of one row go by one name, and so do the columns of one counter."""
    if change.what == "cell":
        return f"table {change.name}[{change.key[0]}]"
    return f"counter {change.name}" if change.what == "counter" else f"{change.what} {change.label}".strip()


class Causes:
    """A changed rule is blamed if it was seen to act. Any other change is blamed if the order could come to it."""

    def __init__(self, pair: Pair, changes: Sequence[Change]) -> None:
        self.pair = pair
        self.rules = {change.name for change in changes if change.what == "rule"}
        self._others = [change for change in changes if change.what != "rule"]
        self.clerks = {name for name in self.rules if self._only_keeps_accounts(name)}
        self._mentions: dict[str, set[str]] = {}
        for program in (each.program for each in pair):
            for node in (*program.linked.declared.values(), *program.linked.added(syntax.ExtendAction)):
                if isinstance(node, syntax.Rule):
                    self._mentions.setdefault(f"rule {node.name.text}", set()).update(
                        names_in((node.guard, node.clauses))
                    )
                elif isinstance(node, syntax.Action | syntax.ExtendAction | syntax.Value | syntax.Event):
                    self._mentions.setdefault(node.name.text, set()).update(names_in(node))
            for name, rule in program.rules.items():
                for target in rule.targets:
                    self._mentions.setdefault(target.name.text, set()).add(f"rule {name}")
            for field in program.all_fields():
                self._mentions.setdefault(field.name, set()).update(names_in(tuple(field.written.values())))
        self._mentions.setdefault("next", set()).update(("phase_end", "phase_start"))
        self._within_reach = cache(self._reached_from)

    def _only_keeps_accounts(self, name: str) -> bool:
        """Whether a rule does nothing but write to attributes that the other side lacks."""
        for own, other in (self.pair, self.pair[::-1]):
            for target in own.program.targets.values():
                for law in (law for law in target.laws if law.name == name):
                    deeds = list(walk(law.before, law.after))
                    writes = [node for node in deeds if isinstance(node, Write)]
                    if law.clauses or not writes or any(isinstance(node, Do | Roll | Stop) for node in deeds):
                        return False
                    return all(other.program.field_of(node.field.kind, node.field.name) is None for node in writes)
        return False

    def _reached_from(self, start: str) -> frozenset[str]:
        found, waiting = {start}, [start]
        while waiting:
            fresh = self._mentions.get(waiting.pop(), set()) - found
            found |= fresh
            waiting += fresh
        return frozenset(found)

    def of(self, trial: Trial, disagreement: Disagreement) -> Cause:
        a, b = disagreement.rulings
        action = self._action(trial.situation)
        if a.outcome == "unknown":
            is_new = action not in self.pair[0].program.targets
            return (f"action {action}",) if is_new else self._declared(trial.situation, action) or (f"action {action}",)
        acting = [_acting(each.acted) for each in (a, b)]
        direct = ((acting[0] | acting[1]) & self.rules) - self.clerks
        refusing = {*a.refusers, *b.refusers} & self.rules
        return (
            _rules(refusing or direct)
            or self._declared(trial.situation, action)
            or _rules(_acting(trial.acted) & self.rules)
            or _rules(acting[0] ^ acting[1])
            or (f"action {action}",)
        )

    def _action(self, situation: Situation) -> str:
        words = situation.steps[-1].order.split()[:2] if situation.steps else []
        actions = {name.casefold(): name for name in self.pair[1].rules.description["actions"]}
        return next((actions[word.casefold()] for word in reversed(words) if word.casefold() in actions), "set_up")

    def _declared(self, situation: Situation, action: str) -> Cause:
        """The changes other than rules that bear on an order, less the counters and rows that are not in play."""
        reached, present = self._within_reach(action) | self._within_reach("arrived"), situation.words
        for contender in self.pair:
            game = contender.set_up(situation.givens).game
            for sheet in (*game.pieces.values(), game.attributes, *list(game.hexes.values())[:1]) if game else ():
                for attribute in contender.vocabulary.stored(sheet._kind.name):
                    present |= set(spoken(sheet[attribute.name]).split(", "))
        cells = [each for each in self._others if each.what == "cell" and each.name in reached]
        found = [each for each in cells if present.issuperset(each.key)]
        for change in self._others:
            name = change.key[0] if change.what == "attribute" else change.name
            if change.how == "changed" and change.what != "cell":
                is_in_play = change.what != "counter" or change.name in present
                subject = change.key[0].partition("[")[0] if change.what == "counter" and change.key else name
                found += [change] if is_in_play and subject in reached else []
        if not found:
            return tuple(sorted({f"table {each.name}" for each in cells}))
        return tuple(sorted({cause_name(each) for each in found}))


def _acting(trace: Iterable[tuple[str, str]]) -> set[str]:
    return {name for name, outcome in trace if outcome != "allowed"}


def _rules(names: Iterable[str]) -> Cause:
    return tuple(f"rule {name}" for name in sorted(names))
