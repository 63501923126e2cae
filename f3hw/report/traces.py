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
_HALF_PERIOD_NS = 5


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
        codes = np.column_stack([rst, en, encode(fixed.inputs, values)])
        q_code = run(with_reset_and_enable(fixed.circuit), codes)[:, 0]
        q_float = element.run(*values.T, rst=rst, en=en)
        return cls(fixed, inputs, q_float, q_code)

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
        columns = self.columns()
        del columns["clock"]
        states = [name for name in columns if name not in self.inputs]
        wire_widths = {"clk": 1, "q_code": self.fixed.outputs[0].width} | dict.fromkeys(CONTROLS, 1)
        text = io.StringIO()
        with VCDWriter(text, timescale="1 ns", date="", version="f3hw") as writer:
            signals = {}
            for name in ("clk", *columns):
                kind = "wire" if name in wire_widths else "real"
                signals[name] = writer.register_var(self.fixed.name, name, kind, wire_widths.get(name), init=0)
            time = 0
            for clock in range(len(self.q_code)):
                for level, names in ((0, self.inputs), (1, states)):
                    writer.change(signals["clk"], time, level)
                    for name in names:
                        value = columns[name][clock]
                        writer.change(signals[name], time, int(value) if name in wire_widths else value)
                    time += _HALF_PERIOD_NS
            writer.change(signals["clk"], time, 0)
        return text.getvalue()
