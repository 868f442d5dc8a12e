"""Sending a query to a C function, `int64 check(int64 kind, double *values)`, by its address.

The address is an argument and no constant, so the kernels that use it can be cached on disk.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.types.containers import Tuple, UniTuple
from numba.extending import intrinsic

BOX, CAPSULE, NEAREST = range(3)  # the kinds of query


@intrinsic
def ask(typing: Any, address: Any, kind: Any, values: Any) -> Any:
    """For a tuple of floats: the first of them as the function left it, and what it returned."""
    answer = Tuple((types.float64, types.int64))

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        memory = cgutils.alloca_once(builder, arguments[2].type)
        builder.store(arguments[2], memory)
        first = builder.bitcast(memory, ir.DoubleType().as_pointer())
        whole = ir.IntType(64)
        check = builder.inttoptr(
            arguments[0], ir.FunctionType(whole, [whole, first.type]).as_pointer()
        )
        face = builder.call(check, [arguments[1], first])
        return context.make_tuple(builder, answer, [builder.load(first), face])

    return answer(types.int64, types.int64, UniTuple(types.float64, len(values))), generate
