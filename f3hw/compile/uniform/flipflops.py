"""Single flip-flops, gates and neurons as circuits."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from f3hw.arrays import Floats
from f3hw.circuit.builder import Builder, Wire
from f3hw.circuit.fixed import FixedModel
from f3hw.circuit.formats import FixedFormat
from f3hw.circuit.interpreter import run
from f3hw.circuit.logic import TABLE_GATE_BITS, has_flipflop_logic, logic_for
from f3hw.circuit.neurons import apply_neuron
from f3hw.circuit.stimulus import stream_vectors
from f3hw.data.dataset import Signature, Variable
from f3hw.data.metrics import Score
from f3hw.errors import choose, require, require_whole
from f3hw.fuzzy.flipflops import NAMES, FlipFlop, Logic, flipflop
from f3hw.fuzzy.neurons import Neuron, neuron
from f3hw.fuzzy.norms import FAMILIES, Norm
from f3hw.names import identifier

FORMS = ("flipflop", "neuron", "gate")
_FEWEST_BITS, _MOST_BITS = 4, 16
_DEFAULT_BITS = 8  # wherever no table of two arguments limits them
_SAMPLES = 1 << 18  # vectors that measure the error: time against coverage


class _Component(NamedTuple):
    """One function, on floats and on wires. Its arguments are its inputs and then its states."""

    inputs: Sequence[str]
    outputs: Sequence[str]
    on_floats: Callable[..., list[Floats]]
    on_wires: Callable[..., list[Wire]]
    states: int = 0


def quantize_flipflop(
    name: str, bits: int | None = None, form: str = "flipflop", *, p: float | None = None, q: float | None = None
) -> FixedModel:
    """A clocked flip-flop, its neuron, or its norm's two gates, with its measured error. All ones is exactly 1."""
    form = choose("form", form, FORMS)
    name = choose("flip-flop", name, (*NAMES, *FAMILIES) if form == "gate" else NAMES)
    family = name if name in FAMILIES else name.split("-", 1)[1]
    require_whole("bits", bits, _FEWEST_BITS, _MOST_BITS)
    require(q is None or form == "neuron", "Q", "left out, since only a neuron holds it", q)
    if bits is None:
        bits = _DEFAULT_BITS if form == "neuron" or has_flipflop_logic(family) else TABLE_GATE_BITS
    if form == "neuron":
        curve = neuron(name, q, p)
        q, p = curve.q, curve.p  # with their defaults filled in
        component = _neuron(curve, bits)
    elif form == "gate":
        name = family
        component = _gates(Norm(family, p), bits)
    else:
        component = _flipflop(flipflop(name, p), bits)
    settings = "".join(f", {letter} = {value:g}" for letter, value in (("Q", q), ("p", p)) if value is not None)
    about = f"{name} {form}{settings}, {bits} bits"
    return _measured(component, identifier(f"{name}_{form}{bits}"), about, bits)


def _neuron(curve: Neuron, bits: int) -> _Component:
    return _Component(["x"], ["y"], lambda x: [curve(x)], lambda x: [apply_neuron(x, curve, bits)])


def _gates(norm: Norm, bits: int) -> _Component:
    def equations(logic: Logic, a: Any, b: Any) -> list:
        return [logic.t(a, b), logic.s(a, b)]

    return _Component(["a", "b"], ["t", "s"], partial(equations, norm), _on_wires(equations, norm, bits))


def _flipflop(element: FlipFlop, bits: int) -> _Component:
    def equations(logic: Logic, *values: Any) -> list:
        return [element.next_in(logic, *values)]

    on_wires = _on_wires(equations, element.norm, bits)
    return _Component(element.inputs, ["q"], partial(equations, element.norm), on_wires, states=1)


def _on_wires(equations: Callable[..., list], norm: Norm, bits: int) -> Callable[..., list[Wire]]:
    """`equations(logic, *values)` as a function of codes, which are converted only on the way in and out."""

    def on_wires(*wires: Wire) -> list[Wire]:
        logic = logic_for(wires[0].builder, norm, bits)
        return [logic.decode(value) for value in equations(logic, *map(logic.encode, wires))]

    return on_wires


def _variables(names: Sequence[str]) -> tuple[Variable, ...]:
    return tuple(Variable(name, 0, 1, column) for column, name in enumerate(names))


def _measured(component: _Component, name: str, about: str, bits: int) -> FixedModel:
    top = 2**bits - 1
    inputs = tuple(FixedFormat(port, bits, False, 1 / top, 0.0) for port in component.inputs)
    outputs = tuple(FixedFormat(port, bits, False, 1 / top, 0.0) for port in component.outputs)
    builder = Builder([inputs[0].codes] * (len(inputs) + component.states))
    wires = [wire.clamp(0, top) for wire in component.on_wires(*builder.inputs)]
    circuit = builder.finish(wires, component.states)

    # The error is that of one clock, so a state is driven like an input.
    codes, coverage = stream_vectors(circuit.inputs, None, _SAMPLES)
    exact = np.column_stack(component.on_floats(*(codes.T / top)))
    rounded = run(replace(circuit, states=0), codes) / top
    score = Score.of(f"vectors ({coverage})", exact, rounded)
    signature = Signature(_variables(component.inputs), _variables(component.outputs))
    return FixedModel(name, about, signature, inputs, outputs, circuit, score=score)
