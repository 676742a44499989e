"""Writes one action, event or value as a function, with all its rules in line.

Every variant is written by the same code, in the same order: candidates, the requirements that need no
cost, the cost, the other requirements. So the fast ones and the explaining one cannot drift apart.

    check   the cost, or None at the first refusal        why     the same, with every term and refusal
    play    check, and then the statements                price   the cost, whatever forbids the action
    might   what check can tell with blanks left open     value   a named value, or an attribute that rules change
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import replace
from typing import Any, Literal

from hexrules.compiler.effects import deeds_of
from hexrules.compiler.emit_expressions import ATOM, NOT, Expressions
from hexrules.compiler.emit_statements import Statements
from hexrules.compiler.laws import BANS, STAGES, shapes
from hexrules.compiler.operations import (
    NO,
    NO_VALUE,
    YES,
    choice,
    convert,
    local,
    logic,
    negation,
    op,
    product,
    retyped,
    rounded,
)
from hexrules.compiler.program import (
    Clause,
    Const,
    Expr,
    Fold,
    Law,
    Let,
    Maybe,
    Op,
    Read,
    Target,
    Var,
    free_names,
    walk,
)
from hexrules.compiler.simplify import cannot_fail
from hexrules.compiler.types import FLAG, NUMBER, TEXT, WHOLE, is_numeric, optional, required

Mode = Literal["check", "why", "play", "price", "might", "value"]
Bound = tuple[Law, Clause]


def _holds(clause: Clause, test: Expr | None = None) -> Expr:
    """Whether a clause's `when`, and the test, hold: for any round of its loops, if it has some."""
    both = logic("and", [clause.condition, test])
    return Fold(FLAG, "any", both, clause.loops, clause.span) if clause.loops and both != NO else both


def _breach(clause: Clause) -> Expr | None:
    return clause.operand and negation(clause.operand)


class Ruling:
    def __init__(self, code: Expressions, target: Target, mode: Mode, overlooked: Collection[str] = ()) -> None:
        self.code, self.function, self.emitter = code, code.function, code.emitter
        self.original, self.mode, self.explains = target, mode, mode == "why"
        self.is_quick = not (self.explains or self.emitter.traces)
        self.target = target = self.emitter.simplified(target) if self.is_quick else target
        self.is_call = target.what in ("action", "event")
        self.laws = [law for law in target.laws if law.guard != NO]
        bound = [(law, clause) for law in self.laws for clause in law.clauses if clause.condition != NO]
        self.bans = [
            each for each in bound if each[1].verb in BANS and each[0].name not in overlooked and mode != "price"
        ]
        self.shapers = [each for each in bound if shapes(each[1])]
        self.waivers = [each for each in bound if each[1].verb == "waive"]
        # Lets and guards are written just before their first use, so a refusal costs only what it needs.
        self.definitions: dict[str, Let] = {each.var.name: each for each in target.lets}
        self.written: set[str] = set()
        self.refuse = "return None"
        self.applies: dict[str, Expr] = {}
        self._depends: dict[str, frozenset[str]] = {}
        self._uses = Counter(law.name for law, _ in (*self.bans, *self.shapers))
        self._waived_by: dict[str, list[Bound]] = {}
        for law, clause in self.waivers:
            self._uses[law.name] += len(clause.waived)
            for name in dict.fromkeys(clause.waived):
                self._waived_by.setdefault(name, []).append((law, clause))
        for law in self.laws:
            self._applies(law)
        amounts = [required(clause.operand.type) for _, clause in self.shapers if clause.operand]
        held = required(target.type)
        self.total = Var(
            NUMBER if is_numeric(held) and NUMBER in amounts else held, "cost" if target.what == "action" else "#total"
        )

    def _applies(self, law: Law) -> Expr:
        """Whether a rule's guard holds and nothing waives it."""
        if law.name not in self.applies:
            waived = (
                logic("and", [self._applies(other), _holds(clause)])
                for other, clause in self._waived_by.get(law.name, ())
            )
            test = logic("and", [law.guard, *map(negation, waived)])
            # A guard that divides gets a line of its own, so that a fault there is shown there.
            divides = any(type(node) is Op and node.name in ("/", "mod") for node in walk(law.guard))
            uses = self._uses[law.name] + len(law.lets) + divides
            if not isinstance(test, Const) and (uses > 1 or (self.mode == "play" and (law.before or law.after))):
                var = local(FLAG, law.name)
                self.definitions[var.name], test = Let(law.span, var, test), var
            self.applies[law.name] = test
            for each in law.lets:
                self.definitions[each.var.name] = Let(
                    each.span, each.var, choice(each.var.type, test, each.value, NO_VALUE)
                )
        return self.applies[law.name]

    def depends(self, *nodes: Any) -> frozenset[str]:
        """The locals that the nodes use, directly or through lets and guards."""
        found = set(free_names(*nodes))
        for name in [name for name in found if name in self.definitions]:
            if name not in self._depends:
                self._depends[name] = self.depends(self.definitions[name].value)
            found |= self._depends[name]
        return frozenset(found)

    def need(self, *nodes: Any) -> None:
        for name in free_names(*nodes):
            if name in self.definitions and name not in self.written:
                self.written.add(name)
                self.need((definition := self.definitions[name]).value)
                self.function.span = definition.span
                self.function.line(f"{self.code(definition.var)} = {self.code(definition.value)}")

    def _parts(self, law: Law, clause: Clause) -> tuple[Any, ...]:
        """What a clause needs in this variant. Its loops come along, so that their locals count as bound."""
        return (
            self.applies[law.name],
            clause.loops,
            clause.condition,
            clause.operand,
            clause.sentence if self.explains else None,
        )

    def _decides_on(self, law: Law, clause: Clause) -> frozenset[str]:
        return self.depends(self._parts(law, clause)[:4])

    # The function as a whole

    def write(self, blanks: Collection[str] = (), statements: Callable[[str], Statements] | None = None) -> None:
        function, target = self.function, self.target
        function.signature += ["out"] * self.explains
        names = [self.code(each.var) for each in target.parameters]
        function.signature += ["args"] if self.is_call else names
        if self.is_call and names:
            function.line(f"{', '.join(names)}{',' * (len(names) == 1)} = args")
        self.candidates(blanks)
        if not self.is_call:
            self._value()
            return
        self.requirements(blanks)
        result = self.code(self.total) if target.what == "action" and self.mode != "might" else "0"
        if self.mode == "play":
            self.prepare_deeds()
            self.deeds(statements(result) if statements else Statements(self.code, result))
        elif self.mode in ("check", "why") and target.what == "action" and target.name in self.emitter.refusing_late:
            self._rehearse()
        function.span = target.span
        function.line(f"return None if out.refusals else {result}" if self.explains else f"return {result}")

    def candidates(
        self, blanks: Collection[str] = (), refuse: str = "return None", proven: Collection[str] = ()
    ) -> None:
        """Test each argument against its candidates, but for those that are `proven` to be among them."""
        self.refuse = refuse
        for parameter in self.target.parameters:
            for test in () if parameter.var.name in proven else parameter.tests:
                if not self.depends(test).isdisjoint(blanks):
                    continue
                if isinstance(test, Op) and test.name == "touches next door" and (ban := self._arc_ban(blanks)):
                    self._ban(*ban)
                    self.bans.remove(ban)
                    continue
                self.need(test)
                self.function.span = self.target.span
                with self.function.block(f"if {self.code(negation(test))}"):
                    if self.explains:
                        text = f" is not among the choices for `{parameter.var.name}` in {self.target.name}."
                        sentence = Op(TEXT, "sentence", (parameter.var, Const(TEXT, text)))
                        self.function.line(f"out.refuse({self.emitter.source(self.target)}, {self.code(sentence)})")
                    self.function.line(refuse)

    def is_absolute(self, law: Law, clause: Clause) -> bool:
        return self.applies[law.name] == YES and not (clause.loops or clause.condition)

    def _arc_ban(self, blanks: Collection[str]) -> Bound | None:
        """A requirement on a neighbor's clock, which no hex but a neighbor can meet: it serves as both tests."""
        for law, clause in self.bans:
            match clause.operand:
                case Op(
                    name="among", operands=(Op(name="clock next door", operands=(_, Read(owner=Var() as piece), _)),)
                ):
                    is_given = any(piece.name == each.var.name for each in self.target.parameters)
                    if is_given and self.is_absolute(law, clause) and self._decides_on(law, clause).isdisjoint(blanks):
                        return law, clause
        return None

    def hoist(self, unknown: Collection[str], refuse: str | None, is_steady: Callable[[Any], bool]) -> None:
        """Ahead of a loop, settle the bans and lets that are the same in every round. With no `refuse`, only the lets.

        They need neither the cost nor the `unknown` arguments, and `is_steady` approves of all that they read.
        """

        def involved(*nodes: Any) -> list[Any] | None:
            names = self.depends(*nodes)
            found = [*nodes, *(self.definitions[name].value for name in names if name in self.definitions)]
            return found if names.isdisjoint(["cost", *unknown]) and is_steady(found) else None

        if refuse:
            self.refuse = refuse
            for ban in [each for each in self.bans if involved(self._parts(*each))]:
                self._ban(*ban)
                self.bans.remove(ban)
        for at, (law, clause) in enumerate(self.bans):
            # What a cost is measured against is often the same in every round.
            if isinstance(test := clause.operand, Op) and test.name == "<=" and self.is_absolute(law, clause):
                limit = test.operands[1]
                if not isinstance(limit, Const | Var) and involved(limit):
                    var = local(limit.type, "limit")
                    self.definitions[var.name] = Let(clause.span, var, limit)
                    self.bans[at] = law, replace(clause, operand=replace(test, operands=(test.operands[0], var)))
        used = self.depends([self._parts(*each) for each in (*self.bans, *self.shapers)])
        for name, each in self.definitions.items():
            if name in used and (nodes := involved(each.var)) and cannot_fail(self.emitter.program, nodes):
                self.need(each.var)

    def requirements(self, blanks: Collection[str] = (), refuse: str = "return None") -> None:
        """The bans and the cost. `refuse` is the statement that gives up."""
        self.refuse = refuse
        target, unknown = self.target, set(blanks)
        has_cost = target.what == "action"
        if not self.depends(target.base, [self._parts(*each) for each in self.shapers]).isdisjoint(unknown):
            has_cost, unknown = False, unknown | {"cost"}
        bans = [each for each in self.bans if self._decides_on(*each).isdisjoint(unknown)]
        late = [each for each in bans if has_cost and "cost" in self._decides_on(*each)]
        waiting = set(map(id, late))
        # A sentence may quote the cost even where the decision does not wait for it.
        quoting = [
            each
            for each in bans
            if has_cost and self.explains and id(each) not in waiting and "cost" in self.depends(self._parts(*each))
        ]
        waiting.update(map(id, quoting))
        for each in bans:
            if id(each) not in waiting:
                self._ban(*each)
        if has_cost:
            self._shape(quoting)
        for each in (*quoting, *late):
            self._ban(*each)
        self._trace_waivers(unknown)

    def prepare_deeds(self) -> None:
        """Work out the lets and guards that the statements need, before anything changes."""
        self.need([self.applies[law.name] for law in self.laws if law.before or law.after], deeds_of(self.target))

    def deeds(self, statements: Statements) -> None:
        for moment in ("before", "body", "after"):
            if moment == "body":
                statements.block(self.target.body)
                continue
            for law in self.laws:
                if block := getattr(law, moment):
                    self.function.span = law.span
                    with self._when(self.applies[law.name]):
                        self._trace(law, "'applied'")
                        statements.hook(law, block)

    def _rehearse(self) -> None:
        function = self.function
        function.span = self.target.span
        rehearsal = f"rehearse(s, {function.calls(self.emitter.ruling(self.original, 'play'))}, args)"
        with function.block("if not out.refusals" if self.explains else f"if {rehearsal}"):
            function.line(f"out.refusals += {rehearsal}" if self.explains else "return None")

    def _value(self) -> None:
        self._shape([])
        self._trace_waivers(())
        total: Expr = self.total
        if required(self.target.type) == WHOLE and self.total.type == NUMBER:
            self.function.span = self.shapers[-1][1].span
            total = choice(WHOLE, self._has_total(), Op(WHOLE, "as whole", (total,)), NO_VALUE)
        self.function.line(f"return {self.code(total)}")

    @contextmanager
    def _when(self, test: Expr | None) -> Iterator[None]:
        with ExitStack() as opened:
            if test is not None and test != YES:
                opened.enter_context(self.function.block(f"if {self.code(test)}"))
            yield

    @contextmanager
    def _rounds(self, law: Law, clause: Clause, first: Expr | None = None, last: Expr | None = None) -> Iterator[None]:
        """Enter a clause: once, or once for each round of its loops."""
        self.need(self._parts(law, clause))
        self.function.span = clause.span
        inner = [clause.condition, last]
        with ExitStack() as opened:
            opened.enter_context(
                self._when(logic("and", [first, self.applies[law.name], *([] if clause.loops else inner)]))
            )
            if clause.loops:
                opened.enter_context(self.code.loops(clause.loops))
                opened.enter_context(self._when(logic("and", inner)))
            yield

    # Bans

    def _ban(self, law: Law, clause: Clause) -> None:
        function, asked = self.function, clause.operand
        if self.emitter.traces:
            self.need(self._parts(law, clause))
            is_bare = not (clause.operand or clause.condition or clause.loops)
            test = self.applies[law.name] if is_bare else _holds(clause, _breach(clause))
            with self._when(None if is_bare else self.applies[law.name]):
                self._trace(law, f"'refused' if ({self.code(test)}) else 'allowed'")
        if clause.loops and self.refuse == "continue":
            # Inside the clause's own loop, `continue` would go on with that one.
            clause = replace(clause, loops=(), operand=None, condition=_holds(clause, _breach(clause)))
        with self._rounds(law, clause, last=_breach(clause)):
            if not self.explains:
                function.line(self.refuse)
                return
            function.line(f"out.refuse({self.emitter.source(law)}, {self.code(clause.sentence)})")
            if isinstance(asked, Op) and asked.name == "allowed":
                why = self.emitter.ruling(self.emitter.program.targets[asked.detail[0]], "why", asked.detail[1])
                function.line(
                    f"out.refusals += refusals(s, {function.calls(why)}, {self.code.arguments(asked.operands)})"
                )

    def _trace(self, law: Law, outcome: str) -> None:
        if self.emitter.traces:
            self.function.line(f"s.trace.add(({law.name!r}, {outcome}))")

    def _trace_waivers(self, unknown: Collection[str]) -> None:
        for law, clause in self.waivers if self.emitter.traces else ():
            if self._decides_on(law, clause).isdisjoint(unknown):
                with self._rounds(law, clause):
                    self._trace(law, "'applied'")

    # The cost, or the value

    def _has_total(self) -> Expr:
        return negation(op(FLAG, "is none", self.total)) if self.target.type.name == "optional" else YES

    def _term(self, source: Law | Target, verb: str, amount: Expr, sentence: Expr) -> None:
        if self.explains:
            total = (
                retyped(self.total, optional(self.total.type)) if self.target.type.name == "optional" else self.total
            )
            shown = f"{self.code.plain(amount)}, {self.code.plain(total)}, {self.code(sentence)}"
            self.function.line(f"out.term({self.emitter.source(source)}, {verb!r}, {shown})")

    def _shape(self, quoting: list[Bound]) -> None:
        sets = [each for each in self.shapers if each[1].verb == "set"]
        if self.is_quick and not any(clause.loops for _, clause in sets):
            self._start_quickly(sets)
        else:
            self._start(sets, quoting)
        for stage in STAGES[1:]:
            for law, clause in self.shapers:
                if clause.verb in stage and clause.operand != NO_VALUE:
                    with self._rounds(law, clause, self._has_total()), self._amount(clause) as amount:
                        self._trace(law, "'applied'")
                        self._stage(law, clause, amount)

    @contextmanager
    def _amount(self, clause: Clause) -> Iterator[Expr]:
        """A clause's amount, inside a test that it is not none."""
        amount = clause.operand or NO_VALUE
        may_lack = amount.type.name == "optional" and clause.operand is not None
        if not isinstance(amount, Const | Var) and (may_lack or self.explains or clause.verb.startswith("at ")):
            var = local(amount.type, "amount")
            self.function.line(f"{self.code(var)} = {self.code(amount)}")
            amount = var
        with self._when(negation(op(FLAG, "is none", amount)) if may_lack else None):
            yield retyped(amount, required(amount.type)) if may_lack else amount

    def _stage(self, law: Law, clause: Clause, amount: Expr) -> None:
        total, verb, binds = self.total, clause.verb, None
        if verb.startswith("round"):
            new = convert(rounded(total, verb.removeprefix("round ")), total.type)
            binds = op(FLAG, "!=", total, new) if self.explains else None
        elif verb == "multiply by":
            is_plain = amount.type == WHOLE and self.target.what == "action" and self._is_written_down(amount)
            new = op(total.type, "*", total, amount) if is_plain else product(total, amount)
            new = Op(new.type, "bounded", (new,)) if clause.loops else new
        elif verb.startswith("at "):
            new = convert(amount, total.type)
            binds = op(FLAG, "<" if verb == "at least" else ">", total, new)
        else:
            new = op(total.type, "-" if verb == "subtract" else "+", total, convert(amount, total.type))
            new = Op(new.type, "bounded", (new,)) if clause.loops and total.type == NUMBER else new
        with self._when(binds):
            self.function.line(f"{self.code(total)} = {self.code(new)}")
            self._term(law, verb, amount, clause.sentence)

    def _is_written_down(self, factor: Expr) -> bool:
        """Whether a factor comes straight from a column or a table, whose numbers are bounded already."""
        if isinstance(factor, Maybe) and factor.then == factor.var:
            return self._is_written_down(factor.value) and self._is_written_down(factor.otherwise)
        return (
            self.emitter.lies_in_column(factor)
            if isinstance(factor, Read)
            else isinstance(factor, Op) and factor.name == "look up"
        )

    def _start_quickly(self, sets: list[Bound]) -> None:
        """What `_start` does, as one chain of `elif`s."""
        function, code, total = self.function, self.code, self.code(self.total)
        self.need([self._parts(*each) for each in sets], self.target.base)
        opening, lacking = "if", []
        for law, clause in reversed(sets):
            function.span, amount = clause.span, clause.operand or NO_VALUE
            applies = logic("and", [self.applies[law.name], clause.condition])
            if amount.type.name == "optional" and not (amount == NO_VALUE and self.target.type.name == "optional"):
                lacking.append(applies)
                has_amount = f"({total} := {code(convert(amount, optional(self.total.type)))}) is not None"
                with function.block(
                    f"{opening} {has_amount if applies == YES else f'{code(applies, NOT)} and {has_amount}'}"
                ):
                    pass
            else:
                header = f"{opening} {code(applies)}" if applies != YES else "else" if opening == "elif" else None
                with function.block(header) if header else nullcontext():
                    self._set(law, clause, amount)
                if applies == YES:
                    return
            opening = "elif"
        function.span = self.target.base_span or self.target.span
        with function.block("else") if sets else nullcontext():
            unpriced = logic("or", lacking if self.target.what == "action" else [])
            if unpriced != NO:
                with self._when(unpriced):
                    function.line(self.refuse)
            if unpriced != YES:
                self._base()

    def _start(self, sets: list[Bound], quoting: list[Bound]) -> None:
        """The last `set` that has an amount, or else the base. They are tried from the last to the first."""
        function, target, total = self.function, self.target, self.code(self.total)
        # For a value that may be none, `...` marks that nothing has been set yet.
        unset = Const(self.total.type, ... if target.type.name == "optional" else None)
        is_unset = op(FLAG, "==", self.total, unset) if unset.value else op(FLAG, "is none", self.total)
        lacking = {
            id(clause)
            for _, clause in sets
            if target.what == "action" and clause.operand and clause.operand.type.name == "optional"
        }
        function.span = target.base_span or target.span
        if sets:
            function.line(f"{total} = {self.code(unset)}")
        if lacking:
            function.line(f"{(unpriced := function.temporary('unpriced'))} = None")
        for position, (law, clause) in enumerate(reversed(sets)):
            with self._rounds(law, clause, is_unset if position else None):
                if clause.operand == NO_VALUE and unset.value:
                    self._set(law, clause, NO_VALUE)
                    continue
                with self._amount(clause) as amount:
                    self._set(law, clause, amount)
                if id(clause) in lacking:
                    with function.block("else"):
                        function.line(f"{unpriced} = {self._blame(unpriced, law, clause)}")
        self.need(target.base)
        function.span = target.base_span or target.span
        with self._when(is_unset if sets else None):
            if lacking:
                with function.block(f"if {unpriced}"):
                    self._give_up(unpriced, quoting)
            self._base()

    def _blame(self, unpriced: str, law: Law, clause: Clause) -> str:
        """What to remember of a `set` that applied and had no amount."""
        if not self.explains:
            return "True"
        return f"{unpriced} or ({self.emitter.source(law)}, 'No cost is given: ' + {self.code(clause.sentence, ATOM)})"

    def _give_up(self, unpriced: str, quoting: list[Bound]) -> None:
        if self.explains:
            self.function.line(f"{self.code(self.total)} = 0")
            written = set(self.written)
            for each in quoting:
                self._ban(*each)
            self.written = written
            with self.function.block("if not out.refusals"):
                self.function.line(f"out.refuse(*{unpriced})")
        self.function.line(self.refuse)

    def _set(self, law: Law, clause: Clause, amount: Expr) -> None:
        self._trace(law, "'applied'")
        self.function.line(f"{self.code(self.total)} = {self.code(convert(amount, self.total.type))}")
        self._term(law, "set", amount, clause.sentence)

    def _base(self) -> None:
        target = self.target
        held = optional(self.total.type) if target.type.name == "optional" else self.total.type
        base = convert(target.base, held) if target.base else Const(NUMBER, 0)
        self.function.line(f"{self.code(self.total)} = {self.code(base)}")
        if not (isinstance(base, Const) and is_numeric(base.type) and base.value == 0):
            self._term(target, "base", retyped(self.total, held), Const(TEXT, target.help or target.name))
