"""A walled way that is laid piece by piece: rooms, corridors, corners, flights, doors and beams."""

from planners.bench.carrying.layouts import DOOR_HEIGHT, SLAB, STOREY, WALL, Block, Span, Spot, mm


class Passage:
    """It begins at the origin, closed behind, and heads along +x. With a `ceiling`, which is a
    height above the origin, all of it is roofed."""

    def __init__(self, width: float, ceiling: float | None = None) -> None:
        self.width, self._ceiling = mm(width), ceiling
        self._blocks: list[Block] = []
        self._at, self._z, self._quarters = 0j, 0.0, 0
        self._open = 0.0  # the width of the last piece

    def spot(self, back: float, facing: float | None = 0.0, left: float = 0.0) -> Spot:
        """A place so far `back` from the open end, with a heading from the way's own."""
        at = self._point(-back, left)
        heading = None if facing is None else facing + 90 * self._quarters
        return Spot(at.real, at.imag, self._z, heading)

    def run(self, length: float, width: float | None = None) -> None:
        """A level corridor, or with its own `width` a room."""
        length, width = mm(length), mm(width or self.width)
        self._add("floor", (0, length), _wide(width + 2 * WALL), (self._z - SLAB, self._z))
        self._enclose(length, width, 0.0)

    def flight(self, steps: int, riser: float, going: float) -> None:
        """It leads down if `riser` is negative."""
        base = self._z + min(steps * riser, 0.0) - SLAB
        for n in range(steps):
            up = base, self._z + (n + 1) * riser
            self._add("step", (n * going, (n + 1) * going), _wide(self.width), up)
        self._enclose(steps * going, self.width, steps * riser)

    def turn(self, side: int, column: float = 0.0) -> None:
        """A square corner, to the left if `side` is 1 and to the right if it is -1. A square
        `column` with sides of that length stands in its outer angle."""
        width, half, up = self.width, self.width / 2, self._up()
        square = (0, width + WALL), _wide(width + 2 * WALL)
        self._add("floor", square[0], (side * half, -side * (half + WALL)), (up[0], self._z))
        self._add("wall", square[0], (-side * half, -side * (half + WALL)), up)
        self._add("wall", (width, width + WALL), _wide(width), up)
        if column:
            self._add("column", (width - column, width), (-side * half, side * (column - half)), up)
        self._roof(*square)
        self._at = self._point(half, side * half)
        self._quarters += side

    def door(self, width: float, left: float = 0.0) -> None:
        """A partition across the open end, with a doorway so far `left` of the middle."""
        half, top, thick = self._open / 2, self._up()[1], (-WALL, 0)
        edges = left - mm(width) / 2, left + mm(width) / 2
        self._add("door jamb", thick, (-half, edges[0]), (self._z, top))
        self._add("door jamb", thick, (edges[1], half), (self._z, top))
        self._add("door lintel", thick, edges, (self._z + DOOR_HEIGHT, top))

    def beam(
        self, clear: float, thick: float, across: Span | None = None, up_to: float | None = None
    ) -> None:
        """Over the last `thick` metres, with `clear` metres under it. It goes `up_to` a height
        above the floor, or else as high as the walls."""
        up = self._z + clear, self._z + up_to if up_to else self._up()[1]
        self._add("beam", (-thick, 0), across or _wide(self._open), up)

    def closed(self) -> tuple[Block, ...]:
        """All of it, with a wall across the open end."""
        self._add("wall", (0, WALL), _wide(self._open + 2 * WALL), self._up())
        return tuple(self._blocks)

    def _enclose(self, length: float, width: float, rise: float) -> None:
        up, half = self._up(rise), width / 2
        narrow, wide = sorted((self._open / 2, half))
        for side in (1, -1):
            self._add("wall", (0, length), (side * half, side * (half + WALL)), up)
            if wide > narrow:  # The end wall of the wider piece stands outside it.
                thick = (-WALL, 0) if half > narrow else (0, WALL)
                self._add("wall", thick, (side * narrow, side * (wide + WALL)), up)
        self._roof((0, length), _wide(width + 2 * WALL))
        self._at, self._z, self._open = self._point(length, 0), mm(self._z + rise), width

    def _roof(self, along: Span, across: Span) -> None:
        if self._ceiling:
            self._add("ceiling", along, across, (self._ceiling, self._ceiling + WALL))

    def _up(self, rise: float = 0.0) -> Span:
        return self._z + min(rise, 0) - SLAB, self._ceiling or self._z + max(rise, 0) + STOREY

    def _point(self, along: float, left: float) -> complex:
        at = self._at + complex(along, left) * (1, 1j, -1, -1j)[self._quarters % 4]
        return complex(round(at.real, 4), round(at.imag, 4))

    def _add(self, name: str, along: Span, across: Span, up: Span) -> None:
        a, b = self._point(along[0], across[0]), self._point(along[1], across[1])
        x, y = (
            (min(a.real, b.real), max(a.real, b.real)),
            (min(a.imag, b.imag), max(a.imag, b.imag)),
        )
        self._blocks.append(Block(name, x, y, (mm(up[0]), mm(up[1]))))


def _wide(width: float) -> Span:
    return -width / 2, width / 2
