"""A neuron on codes of a given word length."""

import numpy as np

from f3hw.arrays import Floats
from f3hw.circuit.builder import Wire
from f3hw.circuit.logic import has_gate_neurons, logic_for
from f3hw.circuit.tables import tabulate
from f3hw.fuzzy.neurons import Neuron


def spans(neuron: Neuron, bits: int) -> tuple[tuple[float, float], tuple[float, float]]:
    """The arguments and the values that the lowest and the highest codes stand for."""
    if neuron.q is not None:
        return (0.0, 1.0), (0.0, 1.0)
    # Past this reach, tanh is within half a step of its limit.
    reach = float(np.arctanh(1 - 2.0**-bits))
    if neuron.name == "logistic":
        return (-2 * reach, 2 * reach), (0.0, 1.0)
    return (-reach, reach), (-1.0, 1.0)


def apply_neuron(code: Wire, neuron: Neuron, bits: int) -> Wire:
    """From a code of `bits` unsigned bits to another."""
    if neuron.q is not None and has_gate_neurons(neuron.flipflop.norm.name):
        logic = logic_for(code.builder, neuron.flipflop.norm, bits)
        return logic.decode(neuron.flipflop.held_in(logic, logic.encode(code), logic.constant(neuron.q)))
    top = (1 << bits) - 1
    (first, last), (low, high) = spans(neuron, bits)

    def curve(codes: Floats) -> Floats:
        values = neuron(first + (last - first) * codes / top)
        return (values - low) / (high - low) * top

    return tabulate(code, curve, top).clamp(0, top)
