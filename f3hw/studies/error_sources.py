"""Where the error of plain rounding comes from: each source alone, measured, beside what noise theory predicts."""

from collections.abc import Callable, Container
from dataclasses import replace

import numpy as np

from f3hw.arrays import Floats
from f3hw.circuit.formats import decode, encode
from f3hw.compile import ports
from f3hw.compile.uniform.networks import Quantizer, WeightGrid, choose_quantizers, round_plainly
from f3hw.compile.uniform.quantizer import at_word_length
from f3hw.data.dataset import Dataset, to_unit
from f3hw.models.model import Model
from f3hw.models.networks.network import Network
from f3hw.models.trainable import Rows
from f3hw.options import Hardware, Precision
from f3hw.targets.devices import target_of
from f3hw.training.network_problem import NetworkProblem


def _nearest(quantizer: Quantizer, values: Floats) -> Floats:
    return quantizer.zero + quantizer.step * np.rint((values - quantizer.zero) / quantizer.step)


def error_sources(model: Model, data: Dataset, precision: Precision, bits: int) -> dict[str, tuple[float, float]]:
    """The measured and the predicted MSE that each source adds, with each output's range as 1.

    A rounding of step s is taken for noise of variance s²/12, and JᵀJ gives its gain to the outputs.
    """
    network, signature = model.function_as(Network), model.signature
    fields = ports.input_formats(signature, precision, bits), ports.output_formats(signature, precision, bits)
    x = signature.unit_inputs(data.sample(2000).x)
    quantizers, exact = choose_quantizers(network, signature, x, *fields, bits), network.predict(x)
    weights = round_plainly(grid := WeightGrid(network, quantizers, bits), truncate=False)
    problem = NetworkProblem(network, Rows.of(x, exact), framed=False)
    curvature = problem.normal_equations(network.parameters)[0] / exact.size
    biases, hidden = np.array(network.starts[1:]) - 1, len(network.units) - network.outputs
    readers = np.zeros((network.inputs + hidden, len(network.units)))
    for index, unit in enumerate(network.units):
        readers[list(unit.sources), index] = unit.weights
    input_shifts = [*quantizers.input_shifts, *[0] * hidden]
    signals = [
        own._replace(step=own.step * 2**lift) for own, lift in zip(quantizers.signals, input_shifts, strict=True)
    ]
    gains = np.einsum("su,uv,sv->s", readers, curvature[np.ix_(biases, biases)], readers)
    from_signals = gains * np.square([own.step for own in signals]) / 12
    from_sums = curvature[biases, biases] * np.square([own.step for own in quantizers.sums]) / 12
    from_weights = np.delete(curvature.diagonal() * grid.steps**2 / 12, biases)

    def rounding(units: Container[int]) -> Callable[[int, Floats, bool], Floats]:
        def disturb(unit: int, values: Floats, is_sum: bool) -> Floats:
            quantizer = quantizers.sums[unit] if is_sum else signals[network.inputs + unit]
            return _nearest(quantizer, values) if unit in units else values

        return disturb

    def outputs_with(units: range) -> Floats:
        return network.signals(x, rounding(units))[-network.outputs :].T

    rounded_x = np.column_stack([_nearest(quantizer, column) for quantizer, column in zip(signals, x.T, strict=False)])
    sources = {
        "inputs": (network.predict(rounded_x), from_signals[: network.inputs].sum()),
        "weights": (network.with_parameters(weights).predict(x), from_weights.sum()),
        "activations": (outputs_with(range(hidden)), from_sums[:hidden].sum() + from_signals[network.inputs :].sum()),
        "output": (outputs_with(range(hidden, len(network.units))), from_sums[hidden:].sum()),
    }
    return {name: (float(np.mean((own - exact) ** 2)), float(theory)) for name, (own, theory) in sources.items()}


def rule_error_sources(model: Model, data: Dataset, precision: Precision, bits: int) -> dict[str, tuple[float, float]]:
    """As `error_sources`, for the ports of a rule base. Its inference, which no such theory covers, is the rest."""

    def in_unit(x: Floats) -> Floats:
        return to_unit(model.signature.scores, model.evaluate(x))

    fixed, x = at_word_length(model, data, replace(precision, bits=bits), target_of(Hardware())), data.sample(2000).x
    exact, rounded_x = in_unit(x), decode(fixed.inputs, encode(fixed.inputs, x))
    nudged = [in_unit(x + 1e-3 * step) for step in np.diag([field.scale for field in fixed.inputs])]
    from_inputs = float(np.mean((in_unit(rounded_x) - exact) ** 2))
    sources = {"inputs": (from_inputs, sum(float(np.mean((1e3 * (own - exact)) ** 2)) / 12 for own in nudged))}
    if not model.signature.classes:
        spans, values = np.array([own.span for own in model.signature.outputs]), model.predict(rounded_x)
        nearest, steps = decode(fixed.outputs, encode(fixed.outputs, values)), [field.scale for field in fixed.outputs]
        sources["output"] = float(np.mean(((nearest - values) / spans) ** 2)), float(np.mean((steps / spans) ** 2) / 12)
        sources["inference"] = float(np.mean(((fixed.predict(x) - nearest) / spans) ** 2)), np.nan
    return sources
