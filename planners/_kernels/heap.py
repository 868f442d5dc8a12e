"""A binary heap of (key, item) rows, with the least key first."""

from worlds._kernels.compile import inline
from worlds.arrays import Floats


@inline
def push(heap: Floats, size: int, key: float, item: int) -> int:
    """Add an item to a heap of `size` rows; gives the new size."""
    at = size
    while at > 0 and heap[(at - 1) >> 1, 0] > key:
        heap[at, 0], heap[at, 1] = heap[(at - 1) >> 1, 0], heap[(at - 1) >> 1, 1]
        at = (at - 1) >> 1
    heap[at, 0], heap[at, 1] = key, item
    return size + 1


@inline
def pop(heap: Floats, size: int) -> int:
    """Remove the first row; gives the new size."""
    size -= 1
    key, item, at = heap[size, 0], heap[size, 1], 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += heap[child + 1, 0] < heap[child, 0]
        if heap[child, 0] >= key:
            break
        heap[at, 0], heap[at, 1] = heap[child, 0], heap[child, 1]
        at = child
    heap[at, 0], heap[at, 1] = key, item
    return size
