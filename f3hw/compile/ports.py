"""The fields of a core's ports: their defaults, and the user's overrides."""

from math import ceil, floor, isfinite, log2

from f3hw import limits
from f3hw.circuit.formats import FixedFormat
from f3hw.circuit.intervals import Interval
from f3hw.data.dataset import Signature, Variable
from f3hw.errors import InputError, choose, require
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


def input_fields(signature: Signature, precision: Precision, bits: int) -> tuple[FixedFormat, ...]:
    given = overrides(signature, precision)
    return tuple(given.get(v.name) or _input_field(v, precision.input_bits, bits) for v in signature.inputs)


def _input_field(variable: Variable, forced_bits: int | None, bits: int) -> FixedFormat:
    if variable.counts:
        codes = Interval(int(variable.low), int(variable.high))
        if codes.width <= (forced_bits or 16):
            return FixedFormat(variable.name, forced_bits or codes.width, codes.signed, 1.0, 0.0)
    return _spanning(variable.name, forced_bits or bits, variable.low, variable.low + variable.span)


def binary_field(name: str, codes: Interval, exponent: int) -> FixedFormat:
    """A plain binary fixed-point number. Only values too far from 0 for any port get another zero."""
    if codes.width <= limits.PORT_BITS:
        return FixedFormat(name, codes.width, codes.signed, 2.0**exponent, 0.0)
    return FixedFormat(name, Interval(0, codes.size - 1).width, False, 2.0**exponent, codes.low * 2.0**exponent)


def output_field(variable: Variable, bits: int) -> FixedFormat:
    """`bits` wide, or wider if the range lies so far from 0 that it would get under an eighth of the codes."""
    margin = _HEADROOM * variable.span
    low, high = variable.low - margin if variable.low < 0 else variable.low, variable.high + margin
    reach = max(-low, high) * (2 if low < 0 else 1)
    exponent = min(ceil(log2(reach / (2**bits - 1 - (low < 0)))), floor(log2(variable.span)) + 3 - bits)
    codes = Interval(floor(low / 2.0**exponent), ceil(high / 2.0**exponent))
    whole = Interval.of_width(bits, codes.signed)
    return binary_field(variable.name, whole if codes.within(whole) else codes, exponent)


def output_fields(signature: Signature, precision: Precision, bits: int) -> tuple[FixedFormat, ...]:
    if signature.classes:
        return (FixedFormat(signature.outputs[0].name, Interval(0, len(signature.classes) - 1).width, False, 1.0, 0.0),)
    given = overrides(signature, precision)
    return tuple(given.get(variable.name) or output_field(variable, bits) for variable in signature.outputs)
