"""The search for contacts in continuous time.

A probe tests shapes that cover all that a part sweeps in a stretch of time. If they are free, so is
the stretch. If not, it is halved, until the shapes are hardly larger than the part.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from worlds.arrays import Floats, Ints
from worlds.referee import FREE

RESOLUTION = 0.00025  # m; a shape that touches when inflated by less than this is a contact
BATCH = 1024  # stretches in one call of a probe, which bounds the time between deadline checks


class Stretches(NamedTuple):
    """For N items, the time from share `begin` to share `end` of the step after `frame`."""

    frame: Ints
    item: Ints
    begin: Floats
    end: Floats


class Contact(NamedTuple):
    """`item` touches `other` at `frame`, or only `between` that frame and the next."""

    frame: int
    item: int
    other: int
    between: bool


# For each stretch: what its covering shape touches, or FREE, and by how much it was inflated.
Probe = Callable[[Stretches], tuple[Ints, Floats]]


def contacts(probe: Probe, frames: Ints, items: Ints) -> list[Contact]:
    """The contacts of each item in the step from its frame to the next, both frames included."""
    found = []
    for first in range(0, len(frames), BATCH):
        found += _search(probe, frames[first : first + BATCH], items[first : first + BATCH])
    return found


def contacts_at(probe: Probe, frames: Ints, items: Ints) -> list[Contact]:
    """The contacts of each item at its frame."""
    found = []
    for first in range(0, len(frames), BATCH):
        frame, item = frames[first : first + BATCH], items[first : first + BATCH]
        other, _ = probe(Stretches(frame, item, np.zeros(len(frame)), np.zeros(len(frame))))
        hits = np.column_stack([frame, item, other])[other != FREE]
        found += [Contact(f, i, o, False) for f, i, o in hits.tolist()]
    return found


def _search(probe: Probe, frames: Ints, items: Ints) -> list[Contact]:
    other, _ = probe(Stretches(frames, items, np.zeros(len(frames)), np.ones(len(frames))))
    frames, items = frames[other != FREE], items[other != FREE]
    steps = list(zip(frames.tolist(), items.tolist(), strict=True))
    ends = np.array(sorted({(f + n, item) for f, item in steps for n in (0, 1)})).reshape(-1, 2)
    found = contacts_at(probe, ends[:, 0], ends[:, 1])
    touching = {(contact.frame - n, contact.item) for contact in found for n in (0, 1)}
    settled = np.array([step in touching for step in steps], dtype=bool)

    # Depth first, so that the first contact in a step ends the search of that step.
    everything = np.arange(len(steps))
    stack = [(everything, 0.5, 1.0), (everything, 0.0, 0.5)]
    while stack:
        rows, begin, end = stack.pop()
        rows = rows[~settled[rows]]
        if not len(rows):
            continue
        shares = np.full(len(rows), begin), np.full(len(rows), end)
        other, inflation = probe(Stretches(frames[rows], items[rows], *shares))
        touch, fine = other != FREE, inflation < RESOLUTION
        for row, face in np.column_stack([rows, other])[touch & fine].tolist():
            settled[row] = True
            found.append(Contact(int(frames[row]), int(items[row]), face, True))
        middle = (begin + end) / 2
        stack += [(rows[touch & ~fine], middle, end), (rows[touch & ~fine], begin, middle)]
    return found
