"""A model's own datapath, at one word length."""

from functools import singledispatch
from pathlib import Path
from typing import NamedTuple, cast

from f3hw.circuit.fixed import FixedModel
from f3hw.circuit.formats import FixedFormat
from f3hw.circuit.graph import Circuit
from f3hw.circuit.layers import IntegerNetwork
from f3hw.compile import ports
from f3hw.compile.exact.rom import as_rom_if_smaller
from f3hw.compile.ports import Formats
from f3hw.compile.uniform.networks import integer_network, score_quantizer
from f3hw.compile.uniform.rule_bases import lower_rules
from f3hw.data.dataset import Dataset
from f3hw.errors import InputError, require
from f3hw.models.model import Model
from f3hw.models.networks.network import Network
from f3hw.models.reference import Reference
from f3hw.models.rules.base import RuleBase
from f3hw.names import identifier
from f3hw.options import Precision
from f3hw.targets.family import Device

_TYPICAL_ROWS = 4000  # on which a rule base's inner widths are chosen


def at_word_length(
    model: Model, rows: Dataset, precision: Precision, device: Device, inputs: Formats = ()
) -> FixedModel:
    bits = cast(int, precision.bits)
    inputs = inputs or ports.input_formats(model.signature, precision, bits)
    outputs = ports.output_formats(model.signature, precision, bits)
    circuit, layers, scores = _datapath(model.function, rows, inputs, outputs, precision)
    if precision.scores:
        outputs += scores
    name = identifier(Path(rows.source).stem)
    about = f"{model.describe()}, {bits} bits"
    fixed = FixedModel(name, about, model.signature, inputs, outputs, circuit, layers, has_scores=precision.scores)
    return fixed if layers else as_rom_if_smaller(fixed, device)


class _Datapath(NamedTuple):
    circuit: Circuit
    layers: IntegerNetwork | None
    scores: Formats


def _score_formats(rows: Dataset, bits: int, step: float, zero: float) -> Formats:
    return tuple(FixedFormat(ports.score_name(label), bits, False, step, zero) for label in rows.signature.classes)


@singledispatch
def _datapath(function: Reference, rows: Dataset, inputs: Formats, outputs: Formats, precision: Precision) -> _Datapath:
    """A kind of model that has a datapath registers it here."""
    raise InputError(f"{function.describe()} has no datapath for --bits. Give an error budget")


@_datapath.register
def _(network: Network, rows: Dataset, inputs: Formats, outputs: Formats, precision: Precision) -> _Datapath:
    bits = cast(int, precision.bits)
    layers = integer_network(network, rows, inputs, outputs, bits, precision.rounding)
    circuit = layers.lower([port.codes for port in inputs], rows.signature.class_codes, precision.scores)
    if not precision.scores:
        return _Datapath(circuit, layers, ())
    zero, step, _ = score_quantizer(network, rows, inputs, bits)
    return _Datapath(circuit, layers, _score_formats(rows, bits, float(step), float(zero)))


@_datapath.register
def _(base: RuleBase, rows: Dataset, inputs: Formats, outputs: Formats, precision: Precision) -> _Datapath:
    require(precision.rounding != "truncate", "a rule base's rounding", "nearest", precision.rounding)
    bits = cast(int, precision.bits)
    scores = _score_formats(rows, bits, 2 / 2**bits, -0.5)  # they run from 0 to 1, and get half of that on each side
    circuit = lower_rules(base, rows.sample(_TYPICAL_ROWS), inputs, scores or outputs, bits, precision.scores)
    return _Datapath(circuit, None, scores)
