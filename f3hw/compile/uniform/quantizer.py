"""A model's own datapath, at one word length."""

from functools import singledispatch
from pathlib import Path
from typing import cast

from f3hw.circuit.fixed import FixedModel
from f3hw.circuit.formats import FixedFormat
from f3hw.compile import ports
from f3hw.compile.exact.rom import as_rom_if_smaller
from f3hw.compile.ports import Formats
from f3hw.compile.uniform.networks import integer_network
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
    circuit, layers = _datapath(model.function, rows, inputs, outputs, bits, precision.rounding)
    name = identifier(Path(rows.source).stem)
    fixed = FixedModel(name, f"{model.describe()}, {bits} bits", model.signature, inputs, outputs, circuit, layers)
    return fixed if layers else as_rom_if_smaller(fixed, device)


@singledispatch
def _datapath(function: Reference, rows: Dataset, inputs: Formats, outputs: Formats, bits: int, rounding: str) -> tuple:
    """The circuit, and the layers of a network. A kind of model that has a datapath registers it here."""
    raise InputError(f"{function.describe()} has no datapath for --bits. Give an error budget")


@_datapath.register
def _(network: Network, rows: Dataset, inputs: Formats, outputs: Formats, bits: int, rounding: str) -> tuple:
    layers = integer_network(network, rows, inputs, outputs, bits, rounding)
    return layers.lower([port.codes for port in inputs], rows.signature.class_codes), layers


@_datapath.register
def _(base: RuleBase, rows: Dataset, inputs: Formats, outputs: Formats, bits: int, rounding: str) -> tuple:
    require(rounding != "truncate", "a rule base's rounding", "nearest", rounding)
    # Class scores run from 0 to 1, and get half of that as room on each side.
    scores = [FixedFormat(label, bits, False, 2 / 2**bits, -0.5) for label in rows.signature.classes]
    return lower_rules(base, rows.sample(_TYPICAL_ROWS), inputs, scores or outputs, bits), None
