"""The one way through an index: it gives the rows of the triangles that a probe may touch.

    walk, probe = new_walk(), Box(local(index, centre), axes, half)
    while True:
        row = next_row(index, walk, probe)
        if row < 0:
            break

The probe may shrink from one call to the next. A walk lives on the stack of the kernel that called
`new_walk`, and so cannot be returned from it.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.types.containers import BaseTuple, UniTuple
from numba.core.types.misc import CPointer
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from worlds._kernels.bvh import (
    DEPTH,
    FIRST_NODE,
    FIRST_ROW,
    NODE_SIZE,
    NODES,
    ORIGIN,
    TRIANGLES,
    WIDTH,
    Index,
)
from worlds._kernels.compile import inline
from worlds._kernels.lanes import Lanes, row_address
from worlds._kernels.probes import Cylinder
from worlds._kernels.vectors import Vec

EVERY_LANE = (1 << WIDTH) - 1
_WHOLE = ir.IntType(64)


@intrinsic
def new_walk(typing: Any) -> Any:
    """A stack, its height, and the triangles not yet given. An entry of the stack, like the last
    of these, is a number followed by a bit for each lane that is still to be visited."""
    kind = UniTuple(CPointer(types.int64), 3)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        stack = cgutils.alloca_once(builder, _WHOLE, size=DEPTH + 2)
        builder.store(_WHOLE(1), stack)  # the root, as the first lane from node 0 on
        others = [cgutils.alloca_once_value(builder, _WHOLE(value)) for value in (1, 0)]
        return context.make_tuple(builder, kind, [stack, *others])

    return kind(), generate


def _in_lanes(context: Any, builder: Any, kinds: Any, arguments: Any) -> Any:
    """From the nodes, a node and a probe: the probe, and the centres and sizes that it takes."""
    node = row_address(context, builder, kinds[0], arguments, NODE_SIZE)
    rows = [Lanes.load(builder, builder.gep(node, [_WHOLE(k * WIDTH)]), WIDTH) for k in range(6)]

    def spread(kind: Any, value: Any) -> Any:
        if not isinstance(kind, BaseTuple):
            return rows[0].spread(context.cast(builder, value, kind, types.float64))
        return [spread(field, builder.extract_value(value, k)) for k, field in enumerate(kind)]

    return kinds[2].instance_class(*spread(kinds[2], arguments[2])), rows[:3], rows[3:]


@intrinsic
def _reached(typing: Any, nodes: Any, node: Any, probe: Any) -> Any:
    """A bit for each lane of a node that the probe may touch, whether or not it holds a child."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        shape, centres, sizes = _in_lanes(context, builder, signature.args, arguments)
        return builder.not_(shape.misses(centres, sizes).bits())

    return types.int64(nodes, types.intp, probe), generate


@intrinsic
def _nearest(typing: Any, nodes: Any, node: Any, probe: Any, among: Any) -> Any:
    """The lane that is nearest to the probe, among those whose bits are set."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        shape, centres, sizes = _in_lanes(context, builder, signature.args, arguments)
        kind = ir.VectorType(cgutils.int32_t, WIDTH)
        # Floats that are not negative sort as their bits do, and the last few can hold the lane.
        keys = builder.bitcast(shape.distances(centres, sizes).value, kind)
        keys = builder.or_(builder.and_(keys, kind(-WIDTH)), kind(list(range(WIDTH))))
        among = builder.trunc(arguments[3], ir.IntType(WIDTH))
        among = builder.bitcast(among, ir.VectorType(ir.IntType(1), WIDTH))
        least = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(kind.element, [kind]),
            f"llvm.vector.reduce.umin.v{WIDTH}i32",
        )
        key = builder.call(least, [builder.select(among, keys, kind(-1))])
        return builder.and_(builder.zext(key, _WHOLE), _WHOLE(WIDTH - 1))

    return types.int64(nodes, types.intp, probe, types.int64), generate


@intrinsic
def _link(typing: Any, nodes: Any, node: Any, column: Any) -> Any:
    """`nodes[node, column]`, without the steps for a negative index or an unknown row length."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        row = row_address(context, builder, nodes, arguments, NODE_SIZE)
        return builder.sext(builder.load(builder.gep(row, [arguments[2]])), _WHOLE)

    return types.int64(nodes, types.intp, types.intp), generate


@inline
def local(index: Index, point: Vec) -> Vec:
    """A point as measured from the index's origin."""
    return (
        point[0] - _link(index.nodes, 0, ORIGIN),
        point[1] - _link(index.nodes, 0, ORIGIN + 1),
        point[2] - _link(index.nodes, 0, ORIGIN + 2),
    )


@inline
def next_row(index: Index, walk: Any, probe: Any) -> int:
    """The next triangle, or -1 when there is none."""
    stack, height, waiting = walk
    nodes, found, top = index.nodes, waiting[0], height[0]
    while not found & EVERY_LANE:
        if not top:
            return -1
        # Entries are written whether or not they count, since a branch would cost more.
        entry = stack[top - 1]
        stack[top - 1] = rest = entry & (entry - 1)
        top -= rest & EVERY_LANE == 0
        node = (entry >> WIDTH) + trailing_zeros(entry)
        lanes = _reached(nodes, node, probe)
        below = lanes & _link(nodes, node, NODES)
        stack[top] = _link(nodes, node, FIRST_NODE) << WIDTH | below
        top += below != 0
        found = _link(nodes, node, FIRST_ROW) << WIDTH | lanes & _link(nodes, node, TRIANGLES)
    waiting[0], height[0] = found & (found - 1), top
    return (found >> WIDTH) + trailing_zeros(found)


@inline
def next_nearest_row(index: Index, walk: Any, probe: Cylinder) -> int:
    """As `next_row`, but each node's children come nearest first, for a probe that shrinks. Here
    an entry's number is the node whose lanes they are."""
    stack, height, started = walk
    nodes, top = index.nodes, height[0]
    if not started[0]:
        stack[0], started[0] = _link(nodes, 0, NODES) | _link(nodes, 0, TRIANGLES), 1
    while top:
        node = stack[top - 1] >> WIDTH
        lanes = stack[top - 1] & EVERY_LANE & _reached(nodes, node, probe)
        if not lanes:
            top -= 1
            continue
        at = _nearest(nodes, node, probe, lanes)
        stack[top - 1] = node << WIDTH | lanes ^ 1 << at
        top -= lanes == 1 << at
        if _link(nodes, node, TRIANGLES) >> at & 1:
            height[0] = top
            return _link(nodes, node, FIRST_ROW) + at
        node = _link(nodes, node, FIRST_NODE) + at
        stack[top] = node << WIDTH | _link(nodes, node, NODES) | _link(nodes, node, TRIANGLES)
        top += 1
    return -1
