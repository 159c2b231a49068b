"""Asking the processor for memory ahead of its use."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic
def prefetch(_typing: Any, array: Any, index: Any) -> Any:
    """For kernels. The index may lie outside the array, since nothing is read."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        takes = [cgutils.voidptr_t, *[cgutils.int32_t] * 3]
        kind = cgutils.ir.FunctionType(cgutils.ir.VoidType(), takes)
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, all_caches, of_data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(function, [address, for_reading, all_caches, of_data])

    return types.void(array, types.intp), generate
