"""A fixed-point model as a C99 source file and its header."""

from textwrap import wrap

from f3hw.backends.c_statements import c_type, statements
from f3hw.circuit.fixed import FixedModel
from f3hw.circuit.intervals import Interval
from f3hw.circuit.operations import Table
from f3hw.templates import render

_TABLE_COLUMNS = 112  # with their indent, a table's lines stay within 120


def _table(table: Table) -> tuple[str, list[str]]:
    """The type of its entries, and the lines of its initializer."""
    span = Interval(min(table.entries), max(table.entries))
    initializer = ", ".join(map(str, table.entries))
    return c_type([span], min_bits=8), wrap(initializer, _TABLE_COLUMNS)


def c_files(fixed: FixedModel, name: str) -> dict[str, str]:
    circuit = fixed.circuit
    inputs = fixed.inputs + fixed.outputs[: circuit.states]
    tables = [_table(table) for table in circuit.tables]
    code_type = c_type(field.codes for field in (*inputs, *fixed.outputs))
    values = {"name": name, "fixed": fixed, "inputs": inputs, "code": code_type}
    return {
        f"{name}_model.h": render("model.h", **values),
        f"{name}_model.c": render("model.c", **values, tables=tables, statements=statements(circuit)),
    }
