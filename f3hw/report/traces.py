"""A flip-flop over time, float and fixed-point side by side."""

import io
from dataclasses import dataclass, field

import numpy as np
from vcd import VCDWriter

from f3hw.arrays import Floats, Ints
from f3hw.circuit.fixed import FixedModel
from f3hw.circuit.formats import encode
from f3hw.circuit.interpreter import run
from f3hw.circuit.stimulus import with_reset_and_enable
from f3hw.data.csv_text import csv_text
from f3hw.fuzzy.flipflops import FlipFlop

CONTROLS = {"rst": 0, "en": 1}  # and their values where a table has no such column


@dataclass(frozen=True)
class Trace:
    """Row n holds the inputs at clock n, and the state after that clock."""

    fixed: FixedModel = field(repr=False)
    inputs: dict[str, Floats]
    q_float: Floats
    q_code: Ints

    @classmethod
    def of(cls, element: FlipFlop, fixed: FixedModel, inputs: dict[str, Floats]) -> "Trace":
        values = np.column_stack([inputs[name] for name in element.inputs])
        rst, en = (np.broadcast_to(inputs.get(name, idle), len(values)) for name, idle in CONTROLS.items())
        codes = run(with_reset_and_enable(fixed.circuit), np.column_stack([rst, en, encode(fixed.inputs, values)]))
        return cls(fixed, inputs, element.run(*values.T, rst=rst, en=en), codes[:, 0])

    @property
    def q_fixed(self) -> Floats:
        return self.q_code / self.fixed.outputs[0].codes.high

    @property
    def drift(self) -> Floats:
        """Fixed-point minus float, in steps."""
        return self.q_code - self.q_float * self.fixed.outputs[0].codes.high

    def columns(self) -> dict[str, list]:
        states = {"q_float": self.q_float, "q_fixed": self.q_fixed, "q_code": self.q_code}
        columns: dict[str, np.ndarray] = {"clock": np.arange(1, len(self.q_code) + 1), **self.inputs, **states}
        return {name: values.tolist() for name, values in columns.items()}

    def csv(self) -> str:
        return csv_text(self.columns())

    def vcd(self) -> str:
        """Inputs change at falling edges and the state at rising ones, 10 ns apart."""
        text, columns, scope = io.StringIO(), self.columns(), self.fixed.name
        del columns["clock"]
        widths = {"clk": 1, "q_code": self.fixed.outputs[0].width} | dict.fromkeys(CONTROLS, 1)
        with VCDWriter(text, timescale="1 ns", date="", version="f3hw") as writer:
            signals = {
                name: writer.register_var(scope, name, "wire" if name in widths else "real", widths.get(name), 0)
                for name in ("clk", *columns)
            }
            edges = list(self.inputs), [name for name in columns if name not in self.inputs]
            for edge in range(2 * len(self.q_code)):
                clock, level = divmod(edge, 2)
                writer.change(signals["clk"], 5 * edge, level)
                for name in edges[level]:
                    value = columns[name][clock]
                    writer.change(signals[name], 5 * edge, int(value) if name in widths else value)
            writer.change(signals["clk"], 10 * len(self.q_code), 0)
        return text.getvalue()
