"""Vector instructions for kernels. numba vectorises no loop as short as a point's coordinates.

``fetch`` gives 64 bytes of a contiguous array as one value: 8 float64, or 16 float32. Such values
add, subtract, multiply and divide lane by lane, rounding as scalars do. No position is checked.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.extending import models, overload, register_model

from dgtext._core._jit import helper

intrinsic: Any = extending.intrinsic  # Its stub counts the first parameter, which numba supplies.
_BITS = 512
LANES = _BITS // 64  # Of float64.
_INDEX = ir.IntType(32)


def aligned_zeros(n_rows: int, width: int) -> np.ndarray:
    """Return a float32 table that begins on a cache line, so that no load spans two."""
    spare = np.zeros(n_rows * width + 16, np.float32)
    start = -spare.ctypes.data % 64 // 4
    return spare[start : start + n_rows * width].reshape(n_rows, width)


class _Lanes(types.Type):
    def __init__(self, dtype: types.Float) -> None:
        self.dtype, self.count = dtype, _BITS // dtype.bitwidth
        self.code = ir.VectorType(
            ir.FloatType() if self.count == 16 else ir.DoubleType(), self.count
        )
        super().__init__(f"lanes({dtype})")


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        super().__init__(manager, lanes, lanes.code)


@intrinsic
def fetch(_: object, array: Any, position: Any) -> Any:
    """Return the lanes that begin at a flat position."""
    lanes = _Lanes(array.dtype)

    def emit(context: Any, builder: ir.IRBuilder, _: object, values: Any) -> ir.Value:
        return builder.load(_address(context, builder, array, *values), align=4)

    return lanes(array, types.intp), emit


@intrinsic
def store(_: object, array: Any, position: Any, lanes: Any) -> Any:
    """Write lanes from a flat position on."""

    def emit(context: Any, builder: ir.IRBuilder, _: object, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=4)

    return types.none(array, types.intp, _Lanes(array.dtype)), emit


@intrinsic
def broadcast(_: object, number: Any) -> Any:
    """Return lanes that each hold a float."""
    lanes = _Lanes(number)

    def emit(_: object, builder: ir.IRBuilder, __: object, values: Any) -> ir.Value:
        first = builder.insert_element(lanes.code(None), values[0], _INDEX(0))
        return _shuffled(builder, first, [0] * lanes.count)

    return lanes(number), emit


@intrinsic
def add_to_first(_: object, lanes: Any, number: Any) -> Any:
    """Add a number to the first lane alone."""

    def emit(_: object, builder: ir.IRBuilder, __: object, values: Any) -> ir.Value:
        first = builder.fadd(builder.extract_element(values[0], _INDEX(0)), values[1])
        return builder.insert_element(values[0], first, _INDEX(0))

    return lanes(lanes, lanes.dtype), emit


@intrinsic
def total(_: object, lanes: Any) -> Any:
    """Add the lanes up: neighbours first, then neighbouring pairs, and so on."""

    def emit(_: object, builder: ir.IRBuilder, __: object, values: Any) -> ir.Value:
        sums, reach = values[0], 1
        while reach < lanes.count:
            others = _shuffled(builder, sums, [k ^ reach for k in range(lanes.count)])
            sums, reach = builder.fadd(sums, others), 2 * reach
        return builder.extract_element(sums, _INDEX(0))

    return lanes.dtype(lanes), emit


@intrinsic
def root(_: object, lanes: Any) -> Any:
    """Return each lane's square root."""

    def emit(_: object, builder: ir.IRBuilder, __: object, values: Any) -> ir.Value:
        name = f"llvm.sqrt.v{lanes.count}f{lanes.dtype.bitwidth}"
        kind = ir.FunctionType(lanes.code, [lanes.code])
        known = builder.module.globals.get(name)
        return builder.call(known or ir.Function(builder.module, kind, name), values)

    return lanes(lanes), emit


@intrinsic
def if_above(_: object, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """Take each lane from ``then`` where ``a`` is above ``b``, and else from ``otherwise``."""

    def emit(_: object, builder: ir.IRBuilder, __: object, values: Any) -> ir.Value:
        return builder.select(builder.fcmp_ordered(">", *values[:2]), *values[2:])

    return a(a, a, a, a), emit


@helper
def get(table: np.ndarray, row: int, column: int) -> Any:
    """Return the lanes of one cell, in a float64 table whose third axis is the lanes."""
    return fetch(table, (row * table.shape[1] + column) * LANES)


@helper
def put(table: np.ndarray, row: int, column: int, lanes: Any) -> None:
    """Write the lanes of one cell of such a table."""
    store(table, (row * table.shape[1] + column) * LANES, lanes)


def _address(context: Any, builder: ir.IRBuilder, kind: Any, array: Any, position: Any) -> ir.Value:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [position]), _Lanes(kind.dtype).code.as_pointer())


def _shuffled(builder: ir.IRBuilder, lanes: ir.Value, order: list[int]) -> ir.Value:
    return builder.shuffle_vector(lanes, lanes, ir.VectorType(_INDEX, len(order))(order))


def _define(operation: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(_: object, a: Any, b: Any) -> Any:
        return a(a, b), lambda _, builder, __, values: getattr(builder, instruction)(*values)

    def implementation(a, b):  # type: ignore[no-untyped-def]  # numba compares the signatures.
        return (lambda a, b: apply(a, b)) if isinstance(a, _Lanes) and a == b else None

    overload(operation)(implementation)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
