"""From linked declarations to a checked program, in the order in which the checks depend on each other."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from hexrules.compiler import syntax
from hexrules.compiler.attributes import Formulas, check_defaults, check_options
from hexrules.compiler.counters import check_cells, declare_counters
from hexrules.compiler.describe import describe, describe_types
from hexrules.compiler.effects import check_circles
from hexrules.compiler.expressions import Checker
from hexrules.compiler.kinds import declare_types
from hexrules.compiler.laws import check_rules
from hexrules.compiler.link import Linked
from hexrules.compiler.report import Report
from hexrules.compiler.tables import declare_tables
from hexrules.compiler.targets import Targets, check_reach
from hexrules.compiler.world import Program
from hexrules.runtime.reading import Reader
from hexrules.runtime.vocabulary import Vocabulary


def check(linked: Linked, options: Mapping[str, Any], report: Report) -> Program:
    program = Program(linked, report, rules={node.name.text: node for node in linked.each(syntax.Rule)})
    declare_types(program)
    checker, reader = Checker(program), Reader(Vocabulary(describe_types(program)))
    program.settle = Formulas(checker).settle
    targets = Targets(checker)

    check_options(checker, reader, options)
    declare_tables(program, reader)
    cells = declare_counters(program)
    targets.declare()

    check_defaults(checker)
    targets.define()
    check_rules(checker, targets.scopes)
    check_reach(checker)
    linked.changes.report_conflicts(report)
    report.stop_at_errors()

    check_cells(program, Vocabulary(describe(program)), cells)
    check_circles(program)
    linked.changes.report_conflicts(report)
    report.stop_at_errors()
    return program
