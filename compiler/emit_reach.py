"""Writes the steps of a reach search: for each action, a function that tries it every way from where a piece stands."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from hexrules.compiler import program as ir
from hexrules.compiler.effects import deeds_of, events_of
from hexrules.compiler.emit_expressions import Expressions, as_tuple, bare, literal
from hexrules.compiler.emit_rulings import Bound, Ruling
from hexrules.compiler.emit_statements import Statements
from hexrules.compiler.listing import Function
from hexrules.compiler.operations import YES, op
from hexrules.compiler.program import Block, Const, Expr, Loop, Op, Parameter, Read, Target, Var, walk
from hexrules.compiler.reach import UNCERTAIN, ReachPlan
from hexrules.compiler.types import DIRECTION, FLAG, HEX, list_of
from hexrules.runtime.numbers import SCALE

if TYPE_CHECKING:
    from hexrules.compiler.emit import Emitter


def emit_reach(emitter: Emitter) -> str:
    """The plan that the runtime's search follows."""
    if emitter.program.reach is None or emitter.traces:
        return "None"
    plan = ReachPlan(emitter.program)
    actions = [
        target for target in plan.actions if all(_choices(emitter, target, each) for each in _open_parameters(target))
    ]

    def steps(lean: bool) -> str:
        functions = (
            emitter.function(
                (target, lean), f"search_{'lean_' * lean}{target.name}", target.span, _Step(plan, target, lean).write
            )
            for target in actions
        )
        return (
            "{"
            + ", ".join(f"{target.name!r}: {each.name}" for target, each in zip(actions, functions, strict=True))
            + "}"
        )

    is_lean = plan.is_lean()
    entries = {
        "steps": steps(False),
        "lean_steps": steps(True) if is_lean else "{}",
        "lean_with_cargo": repr(is_lean and plan.reads_only_own_hex()),
        "carried": repr([field.column for field in plan.carried]),
        "keys": repr([field.column for field in plan.keys]),
        "burdens": literal(tuple((field.column, *burden) for field, burden in plan.burdens.items())),
        "ignored": f"frozenset({[field.column for field in plan.ignored]!r})",
        "then": repr(plan.then and plan.then.name),
    }
    return "{\n" + "".join(f"    {name!r}: {text},\n" for name, text in entries.items()) + "}"


def _open_parameters(target: Target) -> list[Parameter]:
    return [each for each in target.parameters[1:] if each.default is None]


def _choices(emitter: Emitter, target: Target, parameter: Parameter) -> Loop | None:
    """A loop over all that an argument may be. There is none for a number without candidates, or for a list."""
    program, var, held = emitter.program, parameter.var, parameter.var.type
    if held.item:
        return None
    if parameter in emitter.listable(target):
        loop = emitter.candidates_loop(parameter)
        return Loop(var, loop.source, loop.kinds, None)
    if held == HEX or program.is_piece(held):
        source = Op(list_of(held), "game hexes" if held == HEX else "game pieces", ())
        return Loop(var, source, None if held == HEX else program.family(held.name), None)
    members = {FLAG: (True, False), DIRECTION: tuple(program.compass.values())}.get(held) or program.enums.get(
        held.name
    )
    return Loop(var, Const(list_of(held), tuple(members)), None, None) if members else None


class _Searching(Statements):
    """Statements as a search runs them. A roll or a choice is noted as a risk, and ends the block that it is in."""

    def __init__(
        self, code: Expressions, result: str, plan: ReachPlan, target: Target, inline: bool = False, lean: bool = False
    ) -> None:
        super().__init__(code, result)
        self.plan, self.inline, self.lean = plan, inline, lean
        self.purpose, self.in_hook = target.name, False

    def hook(self, law: ir.Law, block: Block) -> None:
        outer, self.purpose, self.in_hook = self.purpose, law.name, True
        with _catching(self.function, "Uncertain", any(type(node) in UNCERTAIN for node in walk(block))):
            self.block(block)
        self.purpose, self.in_hook = outer, False

    def play(self, target: Target) -> Function:
        searched = self.plan.searched[target.name]

        def write(code: Expressions) -> None:
            Ruling(code, searched, "play").write(
                statements=lambda result: _Searching(code, result, self.plan, searched)
            )

        return self.emitter.function((searched, "event"), f"search_in_{target.name}", target.span, write)

    def statement(self, node: ir.Statement) -> None:
        if isinstance(node, UNCERTAIN):
            self.function.line(f"s.risks.append({self.purpose!r})")
            self.function.line("raise Uncertain" if self.in_hook else f"return {self.result}")
        elif isinstance(node, ir.Stop) and self.inline:
            self.function.line("raise Stopped")
        elif isinstance(node, ir.Write) and self.lean:
            value = (
                node.value.operands[0] if node.field in self.plan.burdens and isinstance(node.value, Op) else node.value
            )
            self.function.line(f"s.{node.field.column}[{self.code(node.owner)}] = {self.code(value)}")
        else:
            super().statement(node)


@contextmanager
def _catching(function: Function, exception: str, needed: bool, then: str = "pass") -> Iterator[None]:
    if not needed:
        yield
        return
    with function.block("try"):
        yield
    with function.block(f"except {exception}"):
        function.line(then)


class _Step:
    def __init__(self, plan: ReachPlan, target: Target, lean: bool) -> None:
        self.plan, self.target, self.lean = plan, target, lean

    def write(self, code: Expressions) -> None:
        target, function = self.target, code.function
        self.code, self.ruling = code, Ruling(code, target, "play")
        self.actor = code(target.parameters[0].var)
        self.helpers = [
            function.temporary(name) for name in (("node", "best", "heap", "serial") if self.lean else ("arrive",))
        ]
        function.signature += [self.actor, *self.helpers]
        for each in target.parameters[1:]:
            if each.default:
                function.line(f"{code(each.var)} = {code(each.default)}")
        open_ones = _open_parameters(target)
        self.ruling.early_bans([each.var.name for each in open_ones], "return")
        proven: list[Expr] = []
        with ExitStack() as opened:
            for position, parameter in enumerate(open_ones):
                loop = self._narrowed(parameter, [each.var.name for each in open_ones[position:]], proven)
                if isinstance(loop.source, Const) or (isinstance(loop.source, Op) and loop.source.name == "arc"):
                    opened.enter_context(function.block(f"for {code(loop.var)} in {self._few(loop.source)}"))
                else:
                    opened.enter_context(code.loops([loop]))
            refuse = "continue" if open_ones else "return"
            self.ruling.candidates(refuse=refuse, proven=proven)
            self.ruling.requirements(refuse=refuse)
            self._take()

    def _few(self, source: Expr) -> str:
        if isinstance(source, Op):
            hours = sum(1 << hour for hour in range(1, 13) if hour * SCALE in source.detail)
            return f"s.arcs[{', '.join(map(self.code, source.operands))}, {hours:#b}]"
        return self.code(source)

    def _narrowed(self, parameter: Parameter, unknown: list[str], proven: list[Expr]) -> Loop:
        """The loop over a parameter, cut down by a requirement that always applies and says where the argument lies."""
        loop, var = _choices(self.code.emitter, self.target, parameter), parameter.var
        assert loop is not None
        for ban in self.ruling.bans if var.type == HEX else ():
            if (source := self._source_from(ban, var, loop.source)) and self.ruling.depends(source).isdisjoint(
                [*unknown, "cost"]
            ):
                is_arc = isinstance(source, Op) and source.name == "arc"
                if is_arc or any(isinstance(test, Op) and test.name == "touches" for test in parameter.tests):
                    self.ruling.bans.remove(ban)
                    self.ruling.need(source)
                    proven += parameter.tests if is_arc and len(parameter.tests) == 1 else ()
                    return Loop(var, source, None, None)
        proven += parameter.tests if loop.source == parameter.candidates and len(parameter.tests) == 1 else ()
        return loop

    def _source_from(self, ban: Bound, var: Var, candidates: Expr) -> Expr | None:
        law, clause = ban
        if self.ruling.applies[law.name] != YES or clause.loops or clause.condition:
            return None
        match clause.operand:
            case Op(name="==", operands=(subject, place)) if subject == var:
                return op(list_of(HEX), "list", place)
            case Op(name="in", operands=(subject, places)) if subject == var:
                return places
            case Op(name="among", operands=(Op(name="clock", operands=(Read() as place, ahead, subject)),)) if (
                subject == var
            ):
                if (
                    isinstance(source := bare(candidates), Op)
                    and source.name == "neighbors"
                    and source.operands == (place,)
                ):
                    return Op(list_of(HEX), "arc", (place, ahead), tuple(sorted(clause.operand.detail)))
        return None

    def _runs(self) -> list[object]:
        """The statements of this action, and of all that it sets off in a search."""
        nodes, seen, waiting = [], {self.target.name}, [self.target]
        while waiting:
            for node in walk(deeds_of(waiting.pop())):
                nodes.append(node)
                if (done := events_of(self.plan.program, node)) and done.name not in seen:
                    seen.add(done.name)
                    waiting.append(self.plan.searched[done.name])
        return nodes

    def _take(self) -> None:
        """Carry the step out, note where it led, and take it back."""
        function, target, code, runs = self.code.function, self.target, self.code, self._runs()
        cost, arguments = code(self.ruling.total), code.arguments([each.var for each in target.parameters])
        may_refuse = any(isinstance(node, ir.Do) and self.plan.searched[node.target].what == "action" for node in runs)
        self.ruling.prepare_deeds()
        may_stop = any(type(node) is ir.Stop for node in walk(deeds_of(target)))
        with (
            _catching(function, "Refusing", may_refuse, f"{cost} = None"),
            _catching(function, "Stopped", may_stop),
        ):
            self.ruling.deeds(_Searching(code, cost, self.plan, target, inline=True, lean=self.lean))
        function.span = target.span
        if not self.lean:
            function.line(f"{self.helpers[0]}({cost}, {target.name!r}, {arguments})")
            return
        node, best, heap, serial = self.helpers
        total, key, known = map(function.temporary, ("total", "key", "known"))
        is_risky = any(type(each) in UNCERTAIN for each in runs)
        function.line(f"{total} = {node}[0] + {cost}")
        function.line(f"{key} = {self._attributes(self.plan.keys)}")
        with function.block(f"if ({known} := {best}.get({key})) is None or {total} < {known}"):
            function.line(f"{best}[{key}] = {total}")
            step = f"{node}, {target.name!r}, {arguments}, {'tuple(s.risks)' if is_risky else '()'}"
            function.line(
                f"heappush({heap}, ({total}, next({serial}), {key}, {self._attributes(self.plan.carried)}, {step}))"
            )
        if is_risky:
            with function.block("if s.risks"):
                function.line("s.risks.clear()")
        written = {each.field for each in runs if isinstance(each, ir.Write)}
        for at, field in enumerate(self.plan.carried):
            if field in written:
                function.line(f"s.{field.column}[{self.actor}] = {node}[3][{at}]")

    def _attributes(self, fields: list[ir.Field]) -> str:
        return as_tuple([f"s.{field.column}[{self.actor}]" for field in fields])
