"""The formats of a core's ports: their defaults, and the user's choices."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from math import ceil, floor, isclose, isfinite, log2

from f3hw import limits
from f3hw.circuit.formats import FixedFormat
from f3hw.circuit.intervals import Interval
from f3hw.data.dataset import Signature, Variable
from f3hw.errors import InputError, choose, require
from f3hw.options import Precision

Formats = tuple[FixedFormat, ...]

_BINARY = re.compile(r"([su])(\d{1,3})(?:\.(\d{1,3}))?", re.IGNORECASE)
_RANGE_TOLERANCE = 0.05  # of a step, since people round the top of a range, as in 127.94
_HEADROOM = 0.02  # of an output's range, since a model may overshoot the data a little
_MOST_IDLE_BITS = 3  # of an output whose range lies far from 0, before it grows past the word length
_EDGE_SLACK = 0.005  # of an input's range: a port that ends this near the data's end needs no clamp


def _spanning(name: str, bits: int, low: float, high: float) -> FixedFormat:
    return FixedFormat(name, bits, False, (high - low) / (2**bits - 1), low)


def _parse_format(name: str, text: str) -> FixedFormat:
    most = limits.WORD_BITS[1]
    if binary := _BINARY.fullmatch(text.strip()):
        fraction_bits = int(binary[3] or 0)
        bits = int(binary[2]) + fraction_bits
        require(1 <= bits <= limits.PORT_BITS, f"the bits of the port {name!r}", f"1 to {limits.PORT_BITS}", bits)
        return FixedFormat(name, bits, binary[1].lower() == "s", 2.0**-fraction_bits, 0.0)
    try:
        bits_text, low_text, high_text = text.split(":")
        bits, low, high = int(bits_text), float(low_text), float(high_text)
    except ValueError:
        raise InputError(
            f"a port is NAME=s8.4, NAME=u12 or NAME=BITS:LOW:HIGH, such as T=10:-10:50, but it is '{name}={text}'"
        ) from None
    require(isfinite(high - low) and low < high, f"the range of the port {name!r}", "LOW below HIGH", (low, high))
    require(1 <= bits <= most, f"the bits of the port {name!r}", f"1 to {most}", bits)
    step = -low / 2 ** (bits - 1)
    if low < 0 and isclose(high, -low - step, abs_tol=_RANGE_TOLERANCE * step):
        return FixedFormat(name, bits, True, step, 0.0)  # two's complement
    return _spanning(name, bits, low, high)


def matching(what: str, pattern: str, names: Sequence[str]) -> list[str]:
    """The name itself, or those that a pattern such as p* matches, in any letter case."""
    if pattern in names:
        return [pattern]
    matches = [name for name in names if fnmatchcase(name.casefold(), pattern.strip().casefold())]
    return matches or [choose(what, pattern, names)]


def overrides(signature: Signature, precision: Precision) -> dict[str, FixedFormat]:
    """A name beats a pattern, and otherwise the later choice wins."""
    variables = signature.inputs if signature.classes else signature.inputs + signature.outputs
    names = [variable.name for variable in variables]
    choices = [text.rpartition("=")[::2] for text in precision.port]
    formats: dict[str, FixedFormat] = {}
    for pattern, text in sorted(choices, key=lambda choice: not re.search(r"[*?]", choice[0])):
        _parse_format(pattern, text if pattern else "")
        formats |= {name: _parse_format(name, text) for name in matching("port", pattern, names)}
    return formats


def binary_format(name: str, codes: Interval, exponent: int) -> FixedFormat:
    """A plain binary fixed-point number. Only values too far from 0 for any port get another zero."""
    if codes.width <= limits.PORT_BITS:
        return FixedFormat(name, codes.width, codes.signed, 2.0**exponent, 0.0)
    return FixedFormat(name, Interval(0, codes.size - 1).width, False, 2.0**exponent, codes.low * 2.0**exponent)


def score_name(label: str) -> str:
    return f"score_{label}"


def binary_input(variable: Variable, bits: int) -> FixedFormat:
    """With the coarsest step that gives the range over half of 2^bits codes. Off centre, it is wider than `bits`."""
    exponent = floor(log2(variable.span)) + 1 - bits
    step = 2.0**exponent
    # Rounding the top down, as a port saturates, spares a bit where the data stops just short of a power of two.
    return binary_format(variable.name, Interval(floor(variable.low / step), floor(variable.high / step)), exponent)


def _default_input(variable: Variable, input_bits: int | None, bits: int) -> FixedFormat:
    if variable.counts:
        codes = Interval(int(variable.low), int(variable.high))
        return FixedFormat(variable.name, max(input_bits or 0, codes.width), codes.signed, 1.0, 0.0)
    if input_bits:
        return _spanning(variable.name, input_bits, variable.low, variable.low + variable.span)
    return binary_input(variable, bits)


def input_formats(signature: Signature, precision: Precision, bits: int) -> Formats:
    given = overrides(signature, precision)
    defaults = (_default_input(variable, precision.input_bits, bits) for variable in signature.inputs)
    return tuple(given.get(default.name, default) for default in defaults)


def trained_codes(signature: Signature, inputs: Sequence[FixedFormat]) -> tuple[Interval, ...]:
    """For each input, the codes outside which a core holds the value at the edge."""
    ranges = []
    for variable, port in zip(signature.inputs, inputs, strict=True):
        low, high = port.encode([variable.low, variable.high]).tolist()
        slack = 0 if variable.counts else _EDGE_SLACK * (high - low)
        low = port.codes.low if low - port.codes.low <= slack else low
        high = port.codes.high if port.codes.high - high <= slack else high
        ranges.append(Interval(low, high))
    return tuple(ranges)


def _default_output(variable: Variable, bits: int) -> FixedFormat:
    margin = _HEADROOM * variable.span
    is_signed = variable.low < 0
    low = variable.low - margin if is_signed else variable.low
    high = variable.high + margin
    reach = 2 * max(-low, high) if is_signed else high
    fitting = ceil(log2(reach / (2**bits - 1 - is_signed)))
    exponent = min(fitting, floor(log2(variable.span)) + _MOST_IDLE_BITS - bits)
    codes = Interval(floor(low / 2.0**exponent), ceil(high / 2.0**exponent))
    whole = Interval.of_width(bits, codes.signed)
    return binary_format(variable.name, whole if codes.within(whole) else codes, exponent)


def given_outputs(signature: Signature, precision: Precision) -> tuple[FixedFormat | None, ...]:
    """The formats that a strategy must keep, and None for the others."""
    if signature.classes:
        codes = Interval(min(signature.class_codes), max(signature.class_codes))
        return (binary_format(signature.outputs[0].name, codes, 0),)
    given = overrides(signature, precision)
    return tuple(given.get(variable.name) for variable in signature.outputs)


def output_formats(signature: Signature, precision: Precision, bits: int) -> Formats:
    pairs = zip(given_outputs(signature, precision), signature.outputs, strict=True)
    return tuple(given or _default_output(variable, bits) for given, variable in pairs)
