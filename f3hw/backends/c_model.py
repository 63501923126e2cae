"""A fixed-point model as a C99 source file and its header."""

from textwrap import wrap

from f3hw.backends.c_statements import c_type, statements
from f3hw.circuit.fixed import FixedModel
from f3hw.circuit.intervals import Interval
from f3hw.templates import render


def c_files(fixed: FixedModel, name: str) -> dict[str, str]:
    circuit = fixed.circuit
    inputs = fixed.inputs + fixed.outputs[: circuit.states]
    tables = [
        (c_type([Interval(min(entries), max(entries))], 8), wrap(", ".join(map(str, entries)), 112))
        for _, entries in circuit.tables
    ]
    code = c_type(field.codes for field in (*inputs, *fixed.outputs))
    values = {"name": name, "fixed": fixed, "inputs": inputs, "code": code}
    return {
        f"{name}_model.h": render("model.h", **values),
        f"{name}_model.c": render("model.c", **values, tables=tables, statements=statements(circuit)),
    }
