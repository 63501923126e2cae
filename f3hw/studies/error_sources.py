"""Where the error of plain rounding comes from: each source alone, measured, beside what noise theory predicts."""

from functools import singledispatch
from typing import cast

import numpy as np

from f3hw.arrays import Floats
from f3hw.circuit.formats import decode, encode
from f3hw.compile import ports
from f3hw.compile.uniform.networks import Quantizer, WeightGrid, choose_quantizers, round_plainly
from f3hw.compile.uniform.quantizer import at_word_length
from f3hw.data.dataset import Dataset, to_unit
from f3hw.models.model import Model
from f3hw.models.networks.network import Network
from f3hw.models.reference import Reference
from f3hw.models.trainable import Rows
from f3hw.options import Hardware, Precision
from f3hw.targets.devices import target_of
from f3hw.training.network_problem import NetworkProblem

Sources = dict[str, tuple[float, float]]  # the measured and the predicted MSE that each adds, with each range as 1
_ROWS = 2000
_NUDGE = 1e-3  # of an input's step, for a derivative


def _mse(values: Floats, exact: Floats) -> float:
    return float(np.mean((values - exact) ** 2))


@singledispatch
def error_sources(function: Reference, model: Model, data: Dataset, precision: Precision) -> Sources:
    """A rounding of step s is taken for noise of variance s²/12. For most models that covers only the ports."""
    signature = model.signature
    fixed = at_word_length(model, data, precision, target_of(Hardware()))
    x = data.sample(_ROWS).x

    def in_unit(x: Floats) -> Floats:
        return to_unit(signature.scores, model.evaluate(x))

    exact = in_unit(x)
    rounded_x = decode(fixed.inputs, encode(fixed.inputs, x))
    steps = np.diag([port.scale for port in fixed.inputs])
    predicted = sum(_mse(in_unit(x + _NUDGE * step), exact) / _NUDGE**2 / 12 for step in steps)
    sources = {"inputs": (_mse(in_unit(rounded_x), exact), predicted)}
    if not signature.classes:
        spans = np.array([variable.span for variable in signature.outputs])
        values = model.predict(rounded_x)
        nearest = decode(fixed.outputs, encode(fixed.outputs, values))
        output_steps = [port.scale for port in fixed.outputs] / spans
        sources["output"] = _mse(nearest / spans, values / spans), float(np.mean(output_steps**2) / 12)
        sources["inference"] = _mse(fixed.predict(x) / spans, nearest / spans), np.nan
    return sources


def _nearest(quantizer: Quantizer, values: Floats) -> Floats:
    return quantizer.zero + quantizer.step * np.rint((values - quantizer.zero) / quantizer.step)


def _signal_gains(network: Network, sum_curvature: Floats) -> Floats:
    """The noise gain of each input and hidden unit, from those of the sums that read it."""
    weights = np.zeros((network.inputs + len(network.units) - network.outputs, len(network.units)))
    for index, unit in enumerate(network.units):
        weights[list(unit.sources), index] = unit.weights
    return np.einsum("su,uv,sv->s", weights, sum_curvature, weights)


@error_sources.register
def _(network: Network, model: Model, data: Dataset, precision: Precision) -> Sources:
    """JᵀJ gives each rounding's gain to the outputs."""
    signature = model.signature
    bits = cast(int, precision.bits)
    inputs = ports.input_formats(signature, precision, bits)
    outputs = ports.output_formats(signature, precision, bits)
    x = signature.unit_inputs(data.sample(_ROWS).x)
    exact = network.predict(x)
    quantizers = choose_quantizers(network, signature, x, inputs, outputs, bits)
    signals = [*map(Quantizer.of_port, inputs, signature.inputs), *quantizers.signals[network.inputs :]]
    grid = WeightGrid(network, quantizers, bits)
    weights = round_plainly(grid, truncate=False)

    problem = NetworkProblem(network, Rows.of(x, exact), framed=False)
    curvature = problem.normal_equations(network.parameters)[0] / exact.size
    biases = np.array(network.starts[1:]) - 1
    sum_curvature = curvature[np.ix_(biases, biases)]
    from_signals = _signal_gains(network, sum_curvature) * np.square([signal.step for signal in signals]) / 12
    from_sums = sum_curvature.diagonal() * np.square([total.step for total in quantizers.sums]) / 12
    from_weights = np.delete(curvature.diagonal() * grid.steps**2 / 12, biases)

    def outputs_rounding(units: range) -> Floats:
        def disturb(unit: int, values: Floats, is_sum: bool) -> Floats:
            if unit not in units:
                return values
            return _nearest(quantizers.sums[unit] if is_sum else signals[network.inputs + unit], values)

        return network.signals(x, disturb)[-network.outputs :].T

    hidden = len(network.units) - network.outputs
    rounded_x = np.column_stack([_nearest(signal, column) for signal, column in zip(signals, x.T, strict=False)])
    from_activations = from_sums[:hidden].sum() + from_signals[network.inputs :].sum()
    sources = {
        "inputs": (network.predict(rounded_x), from_signals[: network.inputs].sum()),
        "weights": (network.with_parameters(weights).predict(x), from_weights.sum()),
        "activations": (outputs_rounding(range(hidden)), from_activations),
        "output": (outputs_rounding(range(hidden, len(network.units))), from_sums[hidden:].sum()),
    }
    return {name: (_mse(values, exact), float(predicted)) for name, (values, predicted) in sources.items()}
