"""A SIMD vector as a numba value, with +, - and *.

LLVM's own vectoriser neither holds a tile of sums in registers nor looks up a table across lanes, and those
two are most of training. Arrays are addressed by flat offset, with no bounds check.
"""

import operator
from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from f3hw.numerics.jit import jitable

_BYTES = 64 if binding.get_host_cpu_features().get("avx512f") else 32
LANES = _BYTES // 8
_CACHE_LINE_BYTES = 64
_FAST = ("contract", "nsz")  # lets LLVM fuse a multiply and an add, but not reorder sums
_INT = ir.IntType(32)


class Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.count = 8 * _BYTES // dtype.bitwidth
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def _define_operator(instruction: str, *symbols: Callable[..., Any]) -> None:
    def result_type(a: Any, b: Any) -> Any:
        return a if isinstance(a, Lanes) and a == b else None

    def generate(_: Any, builder: Any, __: Any, operands: Any) -> Any:
        return getattr(builder, instruction)(*operands, flags=_FAST)

    for symbol in symbols:
        type_callable(symbol)(lambda _: result_type)
        lower_builtin(symbol, Lanes, Lanes)(generate)


_define_operator("fadd", operator.add, operator.iadd)
_define_operator("fsub", operator.sub, operator.isub)
_define_operator("fmul", operator.mul, operator.imul)


def aligned(*shape: int, dtype: type = np.float64) -> np.ndarray:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE_BYTES, dtype=np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE_BYTES
    return raw[start : start + size].view(dtype).reshape(shape)


def _pointer(context: Any, builder: Any, array_type: Any, array: Any, offset: Any, count: int) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    vector = ir.VectorType(context.get_value_type(array_type.dtype), count)
    return builder.bitcast(builder.gep(data, [offset]), vector.as_pointer())


def _shuffle(builder: Any, first: Any, second: Any, positions: Any) -> Any:
    positions = list(positions)
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_INT, len(positions)), positions))


def _broadcast(builder: Any, scalar: Any, count: int) -> Any:
    single = builder.insert_element(ir.Constant(ir.VectorType(scalar.type, 1), None), scalar, _INT(0))
    return _shuffle(builder, single, single, [0] * count)


@intrinsic
def splat(_: Any, value: Any) -> Any:
    """A scalar in every lane."""
    lanes = Lanes(value)
    return lanes(value), lambda _, builder, __, values: _broadcast(builder, values[0], lanes.count)


@intrinsic
def lanes_in(_: Any, array: Any) -> Any:
    """How many of an array's elements fill a vector."""
    return types.intp(array), lambda context, *_: context.get_constant(types.intp, Lanes(array.dtype).count)


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    lanes = Lanes(array.dtype)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_pointer(context, builder, array, values[0], values[1], lanes.count), align=4)

    return lanes(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """Store a vector, narrowed to the array's precision."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        pointer = _pointer(context, builder, array, values[0], values[1], lanes.count)
        narrowed = ir.VectorType(context.get_value_type(array.dtype), lanes.count)
        builder.store(builder.fptrunc(values[2], narrowed), pointer, align=4)

    return types.void(array, types.intp, lanes), generate


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    """The sum across lanes."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return builder.extract_element(_fold(builder, values[0], 1), _INT(0))

    return lanes.dtype(lanes), generate


def _fold(builder: Any, vector: Any, count: int) -> Any:
    """Add a vector's halves until `count` lanes are left."""
    while vector.type.count > count:
        half = vector.type.count // 2
        low = _shuffle(builder, vector, vector, range(half))
        high = _shuffle(builder, vector, vector, range(half, 2 * half))
        vector = builder.fadd(low, high)
    return vector


@intrinsic
def add_totals(_: Any, array: Any, offset: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """Add the totals of four vectors to four neighbouring doubles, with a third of `total`'s shuffles."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        def add_pairs(first: Any, second: Any, run: int) -> Any:
            """Add neighbouring runs of lanes. The sums of the two vectors take turns in the result."""
            low = [i - run + a.count if i & run else i for i in range(a.count)]
            high = [position + run for position in low]
            return builder.fadd(_shuffle(builder, first, second, low), _shuffle(builder, first, second, high))

        ab = add_pairs(values[2], values[3], 1)
        cd = add_pairs(values[4], values[5], 1)
        sums = _fold(builder, add_pairs(ab, cd, 2), 4)
        pointer = _pointer(context, builder, array, values[0], values[1], 4)
        before = builder.load(pointer, align=8)
        builder.store(builder.fadd(before, builder.fpext(sums, before.type)), pointer, align=8)

    return types.void(array, types.intp, a, b, c, d), generate


@intrinsic(prefer_literal=True)
def add_run(_: Any, array: Any, offset: Any, source: Any, source_offset: Any, count: Any) -> Any:
    """Add a constant `count` of neighbouring elements of `source` to those of `array`, as one vector."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        pointer = _pointer(context, builder, array, values[0], values[1], count.literal_value)
        addend = builder.load(_pointer(context, builder, source, values[2], values[3], count.literal_value), align=4)
        builder.store(builder.fadd(builder.load(pointer, align=4), addend), pointer, align=4)

    return types.void(array, types.intp, source, types.intp, count), generate


@intrinsic
def _cubics_at(_: Any, cubics: Any, position: Any) -> Any:
    """Each lane's cell of an (n, 4) array, clamped, and that cell's four coefficients."""
    result = types.UniTuple(position, 5)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        table, place = values
        cells = builder.extract_value(context.make_array(cubics)(context, builder, table).shape, 0)
        last_cell = builder.sitofp(builder.sub(cells, cells.type(1)), ir.DoubleType())
        last = _broadcast(builder, last_cell, LANES)
        zero = ir.Constant(place.type, None)
        # An ordered comparison sends NaN to cell 0.
        place = builder.select(builder.fcmp_ordered(">", place, zero), place, zero)
        place = builder.select(builder.fcmp_ordered("<", place, last), place, last)
        cell = builder.fptosi(place, ir.VectorType(_INT, LANES))
        starts = builder.shl(cell, ir.Constant(cell.type, [2] * LANES))
        # One load a lane and a transpose cost less than four gathers.
        offsets = [builder.zext(builder.extract_element(starts, _INT(i)), cells.type) for i in range(LANES)]
        rows = [builder.load(_pointer(context, builder, cubics, table, offset, 4), align=8) for offset in offsets]
        while len(rows) > 2:
            pairs = zip(rows[::2], rows[1::2], strict=True)
            rows = [_shuffle(builder, a, b, range(2 * a.type.count)) for a, b in pairs]
        columns = [_shuffle(builder, rows[0], rows[1], range(k, 4 * LANES, 4)) for k in range(4)]
        return context.make_tuple(builder, result, [builder.sitofp(cell, place.type), *columns])

    return result(cubics, position), generate


@jitable
def cubic_and_slope(cubics: np.ndarray, position: Any) -> tuple[Any, Any]:
    """A piecewise cubic with cells one unit wide, and its derivative."""
    cell, c0, c1, c2, c3 = _cubics_at(cubics, position)
    within = position - cell
    quadratic = c2 + within * c3
    linear = c1 + within * quadratic
    return c0 + within * linear, linear + within * (quadratic + within * c3)
