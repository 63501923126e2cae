"""The fields of a core's ports: their defaults, and the user's overrides."""

from math import ceil, floor, isfinite, log2

import numpy as np

from f3hw import limits
from f3hw.arrays import Floats
from f3hw.circuit.formats import FixedFormat, decode, encode
from f3hw.circuit.intervals import Interval
from f3hw.data.dataset import Dataset, Signature, Variable
from f3hw.errors import InputError, choose, require
from f3hw.models.model import Model
from f3hw.options import Precision

_HEADROOM = 0.02  # a model may overshoot the data's range a little


def _spanning(name: str, bits: int, low: float, high: float) -> FixedFormat:
    return FixedFormat(name, bits, False, (high - low) / (2**bits - 1), low)


def overrides(signature: Signature, precision: Precision) -> dict[str, FixedFormat]:
    fields = {}
    for text in precision.port:
        name, _, numbers = text.rpartition("=")
        try:
            bits, low, high = (kind(part) for kind, part in zip((int, float, float), numbers.split(":"), strict=True))
        except ValueError:
            raise InputError(f"a port is NAME=BITS:LOW:HIGH, such as T=10:-10:50, but it is {text!r}") from None
        require(isfinite(high - low) and low < high, f"the range of the port {name!r}", "LOW below HIGH", (low, high))
        require(1 <= bits <= limits.WORD_BITS[1], f"the bits of the port {name!r}", f"1 to {limits.WORD_BITS[1]}", bits)
        names = [v.name for v in (*signature.inputs, *(() if signature.classes else signature.outputs))]
        name = name if name in names else choose("port", name, names)
        fields[name] = _spanning(name, int(bits), low, high)
    return fields


def input_formats(signature: Signature, precision: Precision, bits: int) -> tuple[FixedFormat, ...]:
    given = overrides(signature, precision)
    return tuple(given.get(v.name) or _input_format(v, precision.input_bits, bits) for v in signature.inputs)


def _input_format(variable: Variable, forced_bits: int | None, bits: int) -> FixedFormat:
    if variable.counts:
        codes = Interval(int(variable.low), int(variable.high))
        if codes.width <= (forced_bits or 16):
            return FixedFormat(variable.name, forced_bits or codes.width, codes.signed, 1.0, 0.0)
    return _spanning(variable.name, forced_bits or bits, variable.low, variable.low + variable.span)


def binary_format(name: str, codes: Interval, exponent: int) -> FixedFormat:
    """A plain binary fixed-point number. Only values too far from 0 for any port get another zero."""
    if codes.width <= limits.PORT_BITS:
        return FixedFormat(name, codes.width, codes.signed, 2.0**exponent, 0.0)
    return FixedFormat(name, Interval(0, codes.size - 1).width, False, 2.0**exponent, codes.low * 2.0**exponent)


def output_format(variable: Variable, bits: int) -> FixedFormat:
    """`bits` wide, or wider if the range lies so far from 0 that it would get under an eighth of the codes."""
    margin = _HEADROOM * variable.span
    low, high = variable.low - margin if variable.low < 0 else variable.low, variable.high + margin
    reach = max(-low, high) * (2 if low < 0 else 1)
    exponent = min(ceil(log2(reach / (2**bits - 1 - (low < 0)))), floor(log2(variable.span)) + 3 - bits)
    codes = Interval(floor(low / 2.0**exponent), ceil(high / 2.0**exponent))
    whole = Interval.of_width(bits, codes.signed)
    return binary_format(variable.name, whole if codes.within(whole) else codes, exponent)


def output_formats(signature: Signature, precision: Precision, bits: int) -> tuple[FixedFormat, ...]:
    if signature.classes:
        return (FixedFormat(signature.outputs[0].name, Interval(0, len(signature.classes) - 1).width, False, 1.0, 0.0),)
    given = overrides(signature, precision)
    return tuple(given.get(variable.name) or output_format(variable, bits) for variable in signature.outputs)


def given_outputs(signature: Signature, precision: Precision) -> tuple[FixedFormat | None, ...]:
    """The formats that a strategy must keep, and None for the others."""
    if signature.classes:
        return output_formats(signature, precision, 0)
    return tuple(overrides(signature, precision).get(variable.name) for variable in signature.outputs)


def input_errors(model: Model, data: Dataset, inputs: tuple[FixedFormat, ...]) -> Floats:
    """What rounding the inputs to their ports does to the outputs, as (row, output)."""
    return model.predict(decode(inputs, encode(inputs, data.x))) - model.predict(data.x)


def inputs_for_budget(model: Model, data: Dataset, precision: Precision, rmse: Floats) -> tuple[FixedFormat, ...]:
    """Unless the user chose, the narrowest common width that takes next to nothing of the budget."""
    rows = data.sample(2000)
    for bits in range(8, limits.WORD_BITS[1] + 1):
        inputs = input_formats(model.signature, precision, bits)
        if precision.input_bits or (np.mean(input_errors(model, rows, inputs) ** 2, axis=0) < 0.02 * rmse**2).all():
            break
    return inputs
