"""Sixteen 32-bit numbers that kernels hold in vector registers.

LLVM vectorizes a plain loop, but keeps its sums in memory, which halves a matrix product's speed.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
_LINE = 64  # bytes


def aligned(array: np.ndarray) -> np.ndarray:
    """A contiguous copy that starts at a cache line, so that no load has to read two."""
    room = np.empty(array.nbytes + _LINE, np.uint8)
    copy = np.ndarray(array.shape, array.dtype, room, -room.ctypes.data % _LINE)
    copy[...] = array
    return copy


class Lanes(types.Type):
    def __init__(self, number: types.Number) -> None:
        self.number = number
        super().__init__(f"Lanes({number})")


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        number = manager.lookup(lanes.number).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(number, LANES))


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    vector = context.get_value_type(Lanes(array_type.dtype))
    return builder.bitcast(builder.gep(data, [index]), vector.as_pointer())


def _pick(builder: Any, vector: Any, places: Any) -> Any:
    chosen = ir.Constant(ir.VectorType(ir.IntType(32), LANES), list(places))
    return builder.shuffle_vector(vector, vector, chosen)


@intrinsic
def load(_typing: Any, array: Any, index: Any) -> Any:
    """From a flat index of a contiguous array."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, *arguments), align=4)

    return Lanes(array.dtype)(array, types.intp), generate


@intrinsic
def store(_typing: Any, array: Any, index: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, array, *arguments[:2]), align=4)

    return types.void(array, types.intp, Lanes(array.dtype)), generate


@intrinsic
def spread(_typing: Any, number: Any) -> Any:
    """The same number in every lane."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        empty = ir.Constant(context.get_value_type(Lanes(number)), None)
        first = builder.insert_element(empty, arguments[0], ir.IntType(32)(0))
        return _pick(builder, first, [0] * LANES)

    return Lanes(number)(number), generate


@intrinsic
def as_floats(_typing: Any, integers: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sitofp(arguments[0], context.get_value_type(signature.return_type))

    return Lanes(types.float32)(Lanes(types.int32)), generate


@intrinsic
def paired_products(_typing: Any, first: Any, second: Any) -> Any:
    """Each lane holds two int16. It gets the sum of their products with the other's two."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        narrow, wide = (ir.VectorType(ir.IntType(bits), 2 * LANES) for bits in (16, 32))
        products = builder.mul(*(builder.sext(builder.bitcast(x, narrow), wide) for x in arguments))
        return builder.add(*(_pick(builder, products, range(at, 2 * LANES, 2)) for at in (0, 1)))

    return Lanes(types.int32)(first, second), generate


def _define(operation: Callable[..., Any], name: str) -> None:
    @intrinsic
    def by_lane(_typing: Any, first: Any, second: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return getattr(builder, "f" * (first.number == types.float32) + name)(*arguments)

        return first(first, first), generate

    @overload(operation, strict=False)
    def _(first: Any, second: Any) -> Any:
        return (lambda first, second: by_lane(first, second)) if isinstance(first, Lanes) else None


_define(operator.add, "add")
_define(operator.mul, "mul")
