"""The shapes that walk an index, and which boxes each of them surely misses.

A kernel makes a probe from floats, with its centre measured from the index's origin. `misses` runs
while that kernel is compiled, with `Lanes` in every field. It takes the centres and half sizes of a
node's boxes, and must not be true of one that the shape touches, even after rounding.
"""

from typing import Any, NamedTuple

from worlds._kernels.bvh import ROUNDING
from worlds._kernels.lanes import Lanes

Triple = tuple[Lanes, Lanes, Lanes]


def _dot(a: Any, b: Any) -> Any:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _any(tests: list[Lanes]) -> Lanes:
    return tests[0] if len(tests) == 1 else tests[0] | _any(tests[1:])


class Box(NamedTuple):
    centre: Any
    axes: Any
    half: Any

    def misses(self, centres: Triple, sizes: Triple) -> Lanes:
        """Along the three axes of the world, or the three of the box."""
        offset = [c - own for c, own in zip(centres, self.centre, strict=True)]
        slack = (self.half[0] + self.half[1] + self.half[2]) * ROUNDING
        half = [side + slack for side in self.half]
        spread = [[abs(x) for x in axis] for axis in self.axes]
        extent = [_dot(row, half) for row in zip(*spread, strict=True)]
        return _any(
            [abs(offset[k]) > sizes[k] + extent[k] for k in range(3)]
            + [abs(_dot(self.axes[k], offset)) > _dot(spread[k], sizes) + half[k] for k in range(3)]
        )


class Capsule(NamedTuple):
    centre: Any
    along: Any  # from the centre to an end
    radius: Any

    def misses(self, centres: Triple, sizes: Triple) -> Lanes:
        """Along the three axes of the world, or across both one of them and the capsule."""
        offset = [c - own for c, own in zip(centres, self.centre, strict=True)]
        along, spread = self.along, [abs(x) for x in self.along]
        radius = self.radius + (self.radius + spread[0] + spread[1] + spread[2]) * ROUNDING
        tests = [abs(offset[k]) > sizes[k] + (spread[k] + radius) for k in range(3)]
        for i, j in ((0, 1), (1, 2), (2, 0)):
            # The last term outweighs squares too small for float32.
            reach = radius * (along[i] * along[i] + along[j] * along[j] + 1e-30).sqrt()
            aside = abs(offset[i] * along[j] - offset[j] * along[i])
            tests.append(aside > sizes[i] * spread[j] + sizes[j] * spread[i] + reach)
        return _any(tests)


class Cylinder(NamedTuple):
    """Upright."""

    centre: Any
    half_height: Any
    radius: Any

    def distances(self, centres: Triple, sizes: Triple) -> Lanes:
        """From the axis, squared."""
        x, y = ((abs(centres[k] - self.centre[k]) - sizes[k]).positive() for k in range(2))
        return x * x + y * y

    def misses(self, centres: Triple, sizes: Triple) -> Lanes:
        radius, half = self.radius * (1.0 + ROUNDING), self.half_height * (1.0 + ROUNDING)
        beside = self.distances(centres, sizes) > radius * radius
        return beside | (abs(centres[2] - self.centre[2]) > sizes[2] + half)
