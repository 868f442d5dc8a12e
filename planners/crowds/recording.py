"""What is kept of a running crowd: poses to play back, and the use of the floor.

Neither grows with the time that is simulated.
"""

import math

import numpy as np

from planners.crowds.crowd import Crowd
from planners.crowds.result import Playback, Usage
from planners.crowds.stretches import STOREY, Stretch
from planners.crowds.times import STEP
from worlds.arrays import Floats, Ints
from worlds.world import World

MAX_POSES = 4_000_000  # frames times people, at 16 bytes each
MAX_FRAMES = 40_000
MAX_PLAYED = 20_000  # people; of more, an even sample and those with whole-body motion
FIRST_STRIDE = 2  # steps from one frame to the next, until the frames are thinned
CELL, MAX_SIDE = 1.0, 512  # m, doubled until the crowd's places span no more squares than that
WINDOW = 5.0  # s over which a density is averaged
SAMPLE_EVERY = 5  # steps, in which nobody gets across a square
AXIS_BITS, STOREY_BITS = 24, 12  # of a square's key
_POSE = np.dtype((np.void, 16))  # as one item, which is moved faster than its four numbers
_HALF = 1 << (AXIS_BITS - 1)


class Recorder:
    """A watcher. Ask for the playback and the usage once the run is over."""

    def __init__(self, crowd: Crowd) -> None:
        self._film, self._tally = _Film(crowd), _Tally(crowd)

    def __call__(self, stretch: Stretch) -> None:
        self._film.add(stretch)
        self._tally.add(stretch)

    def playback(self) -> Playback:
        return self._film.playback()

    def usage(self) -> Usage:
        return self._tally.usage()


def _places(crowd: Crowd) -> Floats:
    """N×2: the venues, and the spots where people start."""
    spots = [
        person.start.position[:2] for person in crowd.people if not isinstance(person.start, str)
    ]
    return np.array([venue.position[:2] for venue in crowd.venues] + spots, dtype=np.float64)


class _Film:
    """A fixed number of frames. Whenever they run out, every other one is dropped."""

    def __init__(self, crowd: Crowd) -> None:
        everyone = len(crowd.people)
        played = np.array([person.whole_body for person in crowd.people])
        played[:: math.ceil(everyone / MAX_PLAYED)] = True
        self.people = np.flatnonzero(played)
        self.column = np.where(played, np.cumsum(played) - 1, -1)
        frames = min(MAX_POSES // len(self.people), MAX_FRAMES)
        self.poses = np.full((frames, len(self.people), 4), np.nan, np.float32)
        self.shut = np.zeros((frames, len(crowd.doors)), bool)
        self.shut[0] = [door.opens(crowd.begins) > crowd.begins for door in crowd.doors]
        self.origin = np.append(np.round(_places(crowd)[0]), (0.0, 0.0))  # a pose's
        self.begins, self.stride, self.count = crowd.begins, FIRST_STRIDE, 1

    def add(self, stretch: Stretch) -> None:
        first = round((float(stretch.times[0]) - self.begins) / STEP)
        last = first + len(stretch.times) - 1
        while last // self.stride >= len(self.poses):
            self._thin()
        frames = slice(-(-first // self.stride), last // self.stride + 1)
        self.shut[min(frames.start, self.count) : frames.stop] = stretch.shut
        self.count = frames.stop
        if frames.start < frames.stop and len(stretch.people):
            poses = stretch.poses[frames.start * self.stride - first :: self.stride]
            columns = self.column[stretch.people]
            if len(self.people) < len(self.column):
                poses, columns = poses[:, columns >= 0], columns[columns >= 0]
            narrowed = (poses - self.origin).astype(np.float32, order="C")
            self.poses.view(_POSE)[frames, columns] = narrowed.view(_POSE)

    def _thin(self) -> None:
        self.stride, self.count = 2 * self.stride, (self.count + 1) // 2
        for frame in range(1, self.count):  # one by one, since a slice would be copied first
            self.poses[frame], self.shut[frame] = self.poses[2 * frame], self.shut[2 * frame]
        self.poses[self.count :] = np.nan

    def playback(self) -> Playback:
        poses, shut = self.poses[: self.count], self.shut[: self.count].copy()
        if 4 * self.count < len(self.poses):
            poses = poses.copy()  # so that a short run's result does not hold on to all the frames
        times = self.begins + STEP * self.stride * np.arange(self.count)
        return Playback(times, self.people, self.origin[:3], poses, shut)


class _Tally:
    """Sums for the squares that have been used, in the order of their keys. A key holds the column,
    the row, and which of the storeys there it is, numbered as they are first stood on."""

    def __init__(self, crowd: Crowd) -> None:
        places = _places(crowd)
        span = np.ptp(places, axis=0).max() / (CELL * MAX_SIDE)
        self.cell = CELL * 2.0 ** math.ceil(math.log2(max(span, 1.0)))
        self.corner = np.floor(places[0] / self.cell).astype(np.int64) - _HALF
        self.storey = STOREY if isinstance(crowd.world, World) else math.inf
        self.keys = np.empty(0, np.int64)
        # Rows: the height first stood at, seconds, joules, height × seconds, and a window's most.
        self.sums = np.empty((5, 0))
        self.begins, self.elapsed, self.window = crowd.begins, 0.0, 0
        self.waiting: list[Floats] = []  # with rows of x, y, z, seconds and joules

    def add(self, stretch: Stretch) -> None:
        window = int((float(stretch.times[0]) - self.begins + STEP / 2) / WINDOW)
        if window != self.window:
            self._settle()
        self.window, self.elapsed = window, float(stretch.times[-1]) - self.begins
        if not len(stretch.people):
            return
        there = ~np.isnan(stretch.poses[:-1, :, 0])
        steps = there.reshape(-1, SAMPLE_EVERY, there.shape[1]).sum(axis=1, dtype=np.uint8)
        samples = np.empty((5, *steps.shape))
        samples[:3] = np.moveaxis(stretch.poses[:-1:SAMPLE_EVERY, :, :3], 2, 0)
        samples[3] = STEP * steps
        samples[4] = steps * (stretch.joules / np.maximum(steps.sum(axis=0), 1.0))
        self.waiting.append(samples.reshape(5, -1))

    def _settle(self) -> None:
        """Add the samples of one window to the sums."""
        if not self.waiting:
            return
        samples, self.waiting = np.concatenate(self.waiting, axis=1), []
        samples = samples.compress(samples[3] > 0.0, axis=1)
        column, row = np.floor(samples[:2] / self.cell).astype(np.int64) - self.corner[:, None]
        keys, samples = (column << AXIS_BITS | row) << STOREY_BITS, samples[2:]
        while len(keys):
            squares, which = np.unique(keys, return_inverse=True)
            z, heights = samples[0], np.empty(len(squares))
            heights[which] = z
            at = self._found(squares, heights)
            here = np.abs(z - self.sums[0, at][which]) < self.storey
            seconds, joules = samples[1:] * here
            added = [np.bincount(which, weights) for weights in (seconds, joules, seconds * z)]
            self.sums[1:4, at] += added
            self.sums[4, at] = np.maximum(self.sums[4, at], added[0])
            samples, keys = samples[:, ~here], keys[~here] + 1

    def _found(self, squares: Ints, heights: Floats) -> Ints:
        """Where some rising keys are, once the new ones among them are added."""
        at = np.searchsorted(self.keys, squares)
        new = at == np.searchsorted(self.keys, squares, side="right")
        if not new.any():
            return at
        sums = np.zeros((5, np.count_nonzero(new)))
        sums[0] = heights[new]
        self.keys = np.insert(self.keys, at[new], squares[new])
        self.sums = np.insert(self.sums, at[new], sums, axis=1)
        return at + np.cumsum(new) - new

    def usage(self) -> Usage:
        self._settle()
        _, seconds, joules, moments, most = self.sums.copy()
        squares = np.column_stack(np.divmod(self.keys >> STOREY_BITS, 1 << AXIS_BITS))
        centres = np.column_stack([(squares + self.corner + 0.5) * self.cell, moments / seconds])
        peak = most / (min(WINDOW, max(self.elapsed, STEP)) * self.cell**2)
        return Usage(self.cell, centres, seconds, joules, peak)
