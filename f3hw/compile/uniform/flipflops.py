"""Single flip-flops, gates and neurons as circuits."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.circuit.builder import Builder, Wire
from f3hw.circuit.fixed import FixedModel
from f3hw.circuit.formats import FixedFormat
from f3hw.circuit.interpreter import run
from f3hw.circuit.logic import TABLE_GATE_BITS, has_own_logic, logic_for
from f3hw.circuit.neurons import apply_neuron
from f3hw.circuit.stimulus import stream_vectors
from f3hw.data.dataset import Signature, Variable
from f3hw.data.metrics import Score
from f3hw.errors import choose, require, require_whole
from f3hw.fuzzy.flipflops import NAMES, flipflop
from f3hw.fuzzy.neurons import neuron
from f3hw.fuzzy.norms import FAMILIES, Norm
from f3hw.names import identifier

FORMS = ("flipflop", "neuron", "gate")
_BITS = (4, 16)
_SAMPLES = 1 << 18


class _Part(NamedTuple):
    inputs: Sequence[str]
    outputs: Sequence[str]
    on_floats: Callable[..., list[Floats]]
    on_wires: Callable[..., list[Wire]]


def quantize_flipflop(
    name: str, bits: int | None = None, form: str = "flipflop", *, p: float | None = None, q: float | None = None
) -> FixedModel:
    """A clocked flip-flop, its neuron, or its norm's two gates, with its measured error. All ones is exactly 1."""
    form = choose("form", form, FORMS)
    name = choose("flip-flop", name, (*NAMES, *(FAMILIES if form == "gate" else ())))
    family = name if name in FAMILIES else name.split("-", 1)[1]
    require_whole("bits", bits, *_BITS)
    require(q is None or form == "neuron", "Q", "left out, since only a neuron holds it", q)
    bits = bits or (8 if form == "neuron" or has_own_logic(family) else TABLE_GATE_BITS)
    if form == "neuron":
        curve = neuron(name, q, p)
        part, q, p = _Part("x", "y", lambda x: [curve(x)], lambda x: [apply_neuron(x, curve, bits)]), curve.q, curve.p
    elif form == "gate":
        name, part = family, _of_gates("ab", "ts", Norm(family, p), bits, lambda on, a, b: [on.t(a, b), on.s(a, b)])
    else:
        element = flipflop(name, p)
        part = _of_gates(element.inputs, "q", element.norm, bits, lambda *values: [element.next_in(*values)])
    settings = "".join(f", {letter} = {value:g}" for letter, value in (("Q", q), ("p", p)) if value is not None)
    about = f"{name} {form}{settings}, {bits} bits"
    return _measured(part, identifier(f"{name}_{form}{bits}"), about, bits, states=int(form == "flipflop"))


def _of_gates(inputs: Sequence[str], outputs: str, norm: Norm, bits: int, equations: Callable[..., list]) -> _Part:
    def on_wires(*wires: Wire) -> list[Wire]:
        logic = logic_for(wires[0].builder, norm, bits)
        return [logic.decode(value) for value in equations(logic, *map(logic.encode, wires))]

    return _Part(inputs, outputs, partial(equations, norm), on_wires)


def _measured(part: _Part, name: str, about: str, bits: int, states: int) -> FixedModel:
    top, ports = 2**bits - 1, (part.inputs, part.outputs)
    inputs, outputs = (tuple(FixedFormat(port, bits, False, 1 / top, 0.0) for port in side) for side in ports)
    builder = Builder([inputs[0].codes] * (len(inputs) + states))
    circuit = builder.finish([wire.clamp(0, top) for wire in part.on_wires(*builder.inputs)], states)
    codes, coverage = stream_vectors(circuit.inputs, None, _SAMPLES)
    exact, rounded = np.column_stack(part.on_floats(*(codes.T / top))), run(replace(circuit, states=0), codes) / top
    variables = [tuple(Variable(port, 0, 1, at) for at, port in enumerate(side)) for side in ports]
    signature, score = Signature(variables[0], variables[1]), Score.of(f"vectors ({coverage})", exact, rounded)
    return FixedModel(name, about, signature, inputs, outputs, circuit, score=score)
