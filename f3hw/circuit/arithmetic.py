"""Sums, products and quotients, out of a circuit's operations."""

import heapq
from collections.abc import Iterable, Sequence

from f3hw.circuit.builder import Builder, Wire


def signed_digits(value: int) -> list[tuple[int, int]]:
    """The fewest (sign, place) pairs whose sign × 2^place sum to `value`, lowest place first."""
    digits, place = [], 0
    while value:
        if value & 1:
            digits.append((2 - (value & 3), place))
            value -= digits[-1][0]
        value, place = value >> 1, place + 1
    return digits


def dyadic_digits(value: float) -> list[tuple[int, int]]:
    """`signed_digits` of a binary fraction, highest place first."""
    numerator, denominator = value.as_integer_ratio()
    return [(sign, place + 1 - denominator.bit_length()) for sign, place in reversed(signed_digits(numerator))]


def signed_sum(builder: Builder, terms: Iterable[tuple[int, Wire]]) -> tuple[int, Wire]:
    """Σ sign × wire, as a sign and a wire. The narrowest terms are added first, which keeps adders short."""
    heap = [(wire.interval.size, order, sign, wire) for order, (sign, wire) in enumerate(terms)]
    heapq.heapify(heap)
    while len(heap) > 1:
        (_, order, sign, a), (_, _, other_sign, b) = heapq.heappop(heap), heapq.heappop(heap)
        sign, wire = (sign, a + b) if sign == other_sign else (1, a - b if sign > 0 else b - a)
        heapq.heappush(heap, (wire.interval.size, order, sign, wire))
    return heap[0][2:] if heap else (1, builder.wire(0))


def total(builder: Builder, terms: Iterable[tuple[int, Wire]], constant: int = 0) -> Wire:
    sign, wire = signed_sum(builder, terms)
    return wire + constant if sign > 0 else constant - wire


def dot(builder: Builder, weights: Iterable[int], wires: Iterable[Wire], constant: int = 0) -> Wire:
    pairs = zip(weights, wires, strict=True)
    return total(builder, ((1 if w > 0 else -1, wire * abs(w)) for w, wire in pairs if w), constant)


def _shifted_sum(terms: Sequence[tuple[int, int, Wire]]) -> tuple[int, int, Wire]:
    """Σ sign × wire × 2^place over rising places. Common shifts stay outside, so equal patterns are shared."""
    if len(terms) == 1:
        return terms[0]
    middle = len(terms) // 2
    (sign, place, a), (high_sign, high_place, b) = _shifted_sum(terms[:middle]), _shifted_sum(terms[middle:])
    b <<= high_place - place
    return (high_sign, place, b + a if sign == high_sign else b - a)


def product_by_adders(a: Wire, b: Wire) -> Wire:
    """a × b without a multiplier: an adder for each signed digit of a constant, or each bit of a wire."""
    if b.constant is not None:
        terms = [(sign, place, a) for sign, place in signed_digits(b.constant)]
    else:
        a, b = sorted((a, b), key=lambda wire: -wire.interval.width)
        top = b.interval.width - 1
        signs = [1] * top + [-1 if b.interval.signed else 1]
        terms = [(sign, place, (b >> place).wrap(1).select(a, 0)) for place, sign in enumerate(signs)]
    sign, place, wire = _shifted_sum(terms)
    return (wire if sign > 0 else 0 - wire) << place


def rounded(wire: Wire, places: int) -> Wire:
    """wire / 2^places, to the nearest integer."""
    return ((wire >> places - 1) + 1) >> 1 if places > 0 else wire << -places


def quotient(numerator: Wire, divisor: Wire, bits: int) -> Wire:
    """⌊numerator / divisor⌋ of values that are not negative, one bit at a time. Past `bits`, it is all ones."""
    result, remainder, room = numerator.builder.wire(0), numerator >> bits, divisor.interval.width
    fits, remainder = remainder.less(divisor), remainder.wrap(room)
    for place in range(bits - 1, -1, -1):
        remainder = (remainder << 1) + (numerator >> place).wrap(1)
        fails = (remainder - divisor).less(0)
        remainder, result = fails.select(remainder, remainder - divisor).wrap(room), (result << 1) + (1 - fails)
    return fits.select(result, (1 << bits) - 1)


def square_root(wire: Wire) -> Wire:
    """⌊√wire⌋, one bit at a time."""
    root = remainder = wire.builder.wire(0)
    for bits, place in enumerate(range((wire.interval.width - 1) // 2 * 2, -1, -2), 1):
        remainder, trial = (remainder << 2) + (wire >> place).wrap(2), (root << 2) + 1
        fails = (remainder - trial).less(0)
        remainder, root = fails.select(remainder, remainder - trial).wrap(bits + 1), (root << 1) + (1 - fails)
    return root


def argmax(wires: Sequence[Wire]) -> Wire:
    """The place of the largest, and of the first among equals."""
    field = [(wire, wire.builder.wire(place)) for place, wire in enumerate(wires)]
    while len(field) > 1:
        pairs = zip(field[::2], field[1::2], strict=False)
        winners = [(a.less(b).select(b, a), a.less(b).select(j, i)) for (a, i), (b, j) in pairs]
        field = winners + field[2 * len(winners) :]
    return field[0][1]
