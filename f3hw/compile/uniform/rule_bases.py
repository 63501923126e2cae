"""A rule base at one word length: how many bits its degrees get, and how many points its output sets."""

from collections.abc import Sequence

import numpy as np

from f3hw.arrays import Floats
from f3hw.circuit.arithmetic import class_outputs
from f3hw.circuit.builder import Builder, Wire
from f3hw.circuit.formats import FixedFormat, decode, encode
from f3hw.circuit.graph import Circuit
from f3hw.circuit.interpreter import run
from f3hw.compile.ports import trained_codes
from f3hw.compile.uniform.rule_defuzzifiers import WireDefuzzifier
from f3hw.compile.uniform.rule_gates import WireGates
from f3hw.data.dataset import Dataset
from f3hw.models.rules.base import RuleBase
from f3hw.models.rules.inference import infer

_ACCURATE_SHARE = 0.7  # of the word length that an output must get right: accuracy against area
_STRENGTH_SLACK = 1.5  # a bit of strength costs far more cells than a point on a set
_NEAR_BEST = 1.25  # where no circuit keeps the tolerance, a smaller one may have this times the least error
_ERROR_QUANTILE = 0.999  # not the maximum, which the few rows where rules barely fire would decide
_LEAST_SPAN = 16  # steps added to an output's span, so that a nearly constant output asks for no more than its port
_CELLS = (8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256)  # of an output's range: each one adds gates
_FEWEST_DEGREE_BITS = 4  # fewer leave too few levels to weigh rules against each other
_MOST_DEGREE_BITS = 24  # bounds the size of multipliers and dividers
_MOST_TRIGONOMETRIC_BITS = 18  # these gates compute with twice the bits
_DEGREE_BITS_STEP = 2  # each try builds and runs a circuit


def _relative_error(values: Floats, exact: Floats, outputs: Sequence[FixedFormat]) -> float:
    """Nearly the largest error, as a share of each output's span."""
    spans = np.ptp(exact, axis=0) + [_LEAST_SPAN * port.scale for port in outputs]
    return float(np.quantile(np.abs(values - exact) / spans, _ERROR_QUANTILE))


def _fewest_cells(base: RuleBase, x: Floats, outputs: Sequence[FixedFormat], tolerance: float) -> int:
    exact = infer(base, x)
    for cells in _CELLS:
        if _relative_error(infer(base, x, cells), exact, outputs) <= tolerance:
            return cells
    return _CELLS[-1]


def _degree_bits(base: RuleBase, bits: int) -> range:
    """The word lengths to try for degrees: from that of the ports to twice as long."""
    norms = (base.conjunction, base.disjunction, base.implication, base.aggregation)
    is_trigonometric = any(norm and norm.name == "trigonometric" for norm in norms)
    limit = _MOST_TRIGONOMETRIC_BITS if is_trigonometric else _MOST_DEGREE_BITS
    fewest = min(max(bits, _FEWEST_DEGREE_BITS), limit)
    most = min(2 * bits, limit)
    return range(fewest, most + 1, _DEGREE_BITS_STEP)


def _output_wires(base: RuleBase, gates: WireGates, outputs: Sequence[FixedFormat], cells: int) -> list[Wire]:
    strengths = base.strengths(gates)
    wires = []
    for output, port in enumerate(outputs):
        activations = base.activations(gates, strengths, output)
        wires.append(WireDefuzzifier(base, gates, output, port, cells).code(activations))
    return wires


def lower_rules(
    base: RuleBase,
    rows: Dataset,
    inputs: Sequence[FixedFormat],
    outputs: Sequence[FixedFormat],
    bits: int,
    with_scores: bool = False,
) -> Circuit:
    """For classes, the outputs are scores, and the circuit picks the best.

    Outputs are ratios of strengths, so rules that fire weakly need more bits than the word length. The circuit gets
    the fewest bits, and the fewest points on its output sets, that keep `_ACCURATE_SHARE` of it on the rows.
    """
    class_codes = rows.signature.class_codes
    limits = trained_codes(rows.signature, inputs)
    codes = encode(inputs, rows.x)
    x = decode(inputs, codes)
    tolerance = 2 ** (-_ACCURATE_SHARE * bits)
    cells = _fewest_cells(base, x, outputs, tolerance)
    lows, highs = np.transpose([port.range for port in outputs])
    sampled = infer(base, x, cells).clip(lows, highs)

    tolerance *= _STRENGTH_SLACK
    tried = []
    for degree_bits in _degree_bits(base, bits):
        builder = Builder([port.codes for port in inputs])
        wires = _output_wires(base, WireGates(builder, inputs, degree_bits, limits), outputs, cells)
        values = decode(outputs, run(builder.finish(wires), codes))
        error = _relative_error(values, sampled, outputs)
        tried.append((error, builder.finish(class_outputs(wires, class_codes, with_scores) if class_codes else wires)))
        if error <= tolerance:
            break
    acceptable = max(tolerance, _NEAR_BEST * min(error for error, _ in tried))
    return next(circuit for error, circuit in tried if error <= acceptable)
