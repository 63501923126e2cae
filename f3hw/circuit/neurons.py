"""A neuron on codes of a given word length."""

import numpy as np

from f3hw.circuit.builder import Wire
from f3hw.circuit.logic import logic_for
from f3hw.circuit.tables import tabulate
from f3hw.fuzzy.neurons import Neuron

_MADE_OF_GATES = ("standard", "lukasiewicz", "algebraic")


def spans(neuron: Neuron, bits: int) -> tuple[tuple[float, float], tuple[float, float]]:
    """The arguments and the values that the lowest and the highest codes stand for."""
    if neuron.q is not None:
        return (0.0, 1.0), (0.0, 1.0)
    # Past this reach, tanh is within half a step of its limit.
    reach = float(np.arctanh(1 - 2.0**-bits)) * (2 if neuron.name == "logistic" else 1)
    return (-reach, reach), (0.0 if neuron.name == "logistic" else -1.0, 1.0)


def apply_neuron(code: Wire, neuron: Neuron, bits: int) -> Wire:
    """From a code of `bits` unsigned bits to another."""
    top = (1 << bits) - 1
    if neuron.q is not None and neuron.flipflop.norm.name in _MADE_OF_GATES:
        logic = logic_for(code.builder, neuron.flipflop.norm, bits)
        return logic.decode(neuron.flipflop.held_in(logic, logic.encode(code), logic.constant(neuron.q)))
    (first, last), (low, high) = spans(neuron, bits)
    curve = tabulate(code, lambda x: (neuron(first + (last - first) * x / top) - low) / (high - low) * top, top)
    return curve.clamp(0, top)
