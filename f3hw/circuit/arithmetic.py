"""Sums, products and quotients, out of a circuit's operations."""

import heapq
from collections.abc import Iterable, Sequence

from f3hw.circuit.builder import Builder, Wire


def signed_digits(value: int) -> list[tuple[int, int]]:
    """The canonical signed digits: the fewest (sign, place) pairs whose sign × 2^place sum to `value`, lowest first."""
    digits = []
    place = 0
    while value:
        if value & 1:
            sign = 2 - (value & 3)
            digits.append((sign, place))
            value -= sign
        value >>= 1
        place += 1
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
        _, order, sign, a = heapq.heappop(heap)
        _, _, other_sign, b = heapq.heappop(heap)
        if sign == other_sign:
            wire = a + b
        else:
            wire = a - b if sign > 0 else b - a
            sign = 1
        heapq.heappush(heap, (wire.interval.size, order, sign, wire))
    return heap[0][2:] if heap else (1, builder.wire(0))


def total(builder: Builder, terms: Iterable[tuple[int, Wire]], constant: int = 0) -> Wire:
    sign, wire = signed_sum(builder, terms)
    return wire + constant if sign > 0 else constant - wire


def dot(builder: Builder, weights: Iterable[int], wires: Iterable[Wire], constant: int = 0) -> Wire:
    pairs = zip(weights, wires, strict=True)
    terms = ((1 if weight > 0 else -1, wire * abs(weight)) for weight, wire in pairs if weight)
    return total(builder, terms, constant)


def bit_signs(wire: Wire) -> list[int]:
    """The sign of each bit's weight, lowest first. In two's complement the top one is negative."""
    return [1] * (wire.interval.width - 1) + [-1 if wire.interval.signed else 1]


def partial_product(multiplier: Wire, bit: int, multiplicand: Wire, cut: int = 0) -> Wire:
    """One row of a shift-and-add multiplier: the multiplicand less its `cut` low bits if that bit is set, else 0."""
    return (multiplier >> bit).wrap(1).select(multiplicand >> cut, 0)


def _shifted_sum(terms: Sequence[tuple[int, int, Wire]]) -> tuple[int, int, Wire]:
    """Σ sign × wire × 2^place over rising places. Common shifts stay outside, so equal patterns are shared."""
    if len(terms) == 1:
        return terms[0]
    middle = len(terms) // 2
    low_sign, low_place, low = _shifted_sum(terms[:middle])
    high_sign, high_place, high = _shifted_sum(terms[middle:])
    high <<= high_place - low_place
    return high_sign, low_place, high + low if low_sign == high_sign else high - low


def product_by_adders(a: Wire, b: Wire) -> Wire:
    """a × b without a multiplier: an adder for each signed digit of a constant, or each bit of a wire."""
    if b.constant is not None:
        terms = [(sign, place, a) for sign, place in signed_digits(b.constant)]
    else:
        wide, narrow = sorted((a, b), key=lambda wire: -wire.interval.width)
        terms = [(sign, bit, partial_product(narrow, bit, wide)) for bit, sign in enumerate(bit_signs(narrow))]
    sign, place, wire = _shifted_sum(terms)
    return (wire if sign > 0 else 0 - wire) << place


def rounded(wire: Wire, places: int) -> Wire:
    """wire / 2^places, to the nearest integer."""
    return ((wire >> (places - 1)) + 1) >> 1 if places > 0 else wire << -places


def _restoring_step(remainder: Wire, trial: Wire, result: Wire, remainder_bits: int) -> tuple[Wire, Wire]:
    """Subtract `trial` if it fits. Returns the remainder, and the result with one more bit."""
    fails = (remainder - trial).less(0)
    remainder = fails.select(remainder, remainder - trial).wrap(remainder_bits)
    return remainder, (result << 1) + (1 - fails)


def quotient(numerator: Wire, divisor: Wire, bits: int) -> Wire:
    """⌊numerator / divisor⌋ of values that are not negative, one bit at a time. Past `bits`, it is all ones."""
    result = numerator.builder.wire(0)
    remainder = numerator >> bits
    fits = remainder.less(divisor)
    remainder = remainder.wrap(divisor.interval.width)
    for place in reversed(range(bits)):
        remainder = (remainder << 1) + (numerator >> place).wrap(1)
        remainder, result = _restoring_step(remainder, divisor, result, divisor.interval.width)
    return fits.select(result, (1 << bits) - 1)


def square_root(wire: Wire) -> Wire:
    """⌊√wire⌋, one bit at a time."""
    root = remainder = wire.builder.wire(0)
    for bits, place in enumerate(reversed(range(0, wire.interval.width, 2)), 1):
        remainder = (remainder << 2) + (wire >> place).wrap(2)
        remainder, root = _restoring_step(remainder, (root << 2) + 1, root, bits + 1)
    return root


def argmax(wires: Sequence[Wire]) -> Wire:
    """The index of the largest, and of the first among equals, by a tournament."""
    entrants = [(wire, wire.builder.wire(index)) for index, wire in enumerate(wires)]
    while len(entrants) > 1:
        winners = []
        for (a, a_index), (b, b_index) in zip(entrants[::2], entrants[1::2], strict=False):
            b_wins = a.less(b)
            winners.append((b_wins.select(b, a), b_wins.select(b_index, a_index)))
        entrants = winners + entrants[2 * len(winners) :]
    return entrants[0][1]


def best_class(scores: Sequence[Wire], codes: Sequence[int]) -> Wire:
    """The code of the class with the highest score."""
    index = argmax(scores)
    if list(codes) == list(range(len(scores))):
        return index
    return index.lookup([codes[address] for address in index.addresses])


def class_outputs(scores: Sequence[Wire], codes: Sequence[int], with_scores: bool) -> list[Wire]:
    best = best_class(scores, codes)
    return [best, *scores] if with_scores else [best]
