"""Running the kernels of a crowd for a beat, on one thread or many."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from planners.crowds._kernels.avoiding import TURNS
from planners.crowds._kernels.contacts import FIXED_LIMITS
from planners.crowds._kernels.floors import Floor
from planners.crowds._kernels.folk import NOTICE, RADIUS, SHOWN, Folk, Rules, Scene, show
from planners.crowds._kernels.marching import Scratch, march, note_poses, step_rows
from planners.crowds._kernels.neighbours import NEIGHBOUR
from planners.crowds.times import STEPS
from planners.threads import usable_cores
from worlds.arrays import Floats, Ints
from worlds.errors import check_whole

MAX_THREADS = 256
NEIGHBOURS = 1024  # more than can stand within anyone's notice
A_THREAD, AN_ASKED_THREAD = 1000, 100  # people, for fewer than whom one is not worth waking


class Stepper:
    def __init__(self, floor: Floor, folk: Folk, threads: int | None) -> None:
        self._share = A_THREAD if threads is None else AN_ASKED_THREAD
        threads = min(usable_cores(), MAX_THREADS) if threads is None else threads
        check_whole("threads", threads, 1, MAX_THREADS)
        self._floor, self._folk, self._pool = floor, folk, ThreadPoolExecutor(threads)
        sizes = ((NEIGHBOURS, NEIGHBOUR), (NEIGHBOURS + FIXED_LIMITS, 3), (TURNS,))
        self._scratch = [Scratch(*map(np.empty, sizes)) for _ in range(threads)]
        self._rows = np.empty((len(folk.state), SHOWN))
        widest = float(folk.state[:, RADIUS].max())
        self._grid = (3.0 / (NOTICE + 2.0 * widest), widest)

    def close(self) -> None:
        self._pool.shutdown()

    def beat(self, rules: Rules, people: Ints, tick: int) -> Floats:
        """The poses of `people`: before the beat, and after each of its steps."""
        floor, folk = self._floor, self._folk
        side = 2 ** max(math.ceil(math.log2(2 * len(people) + 1) / 2), 3)
        row_of = np.where(folk.present, 0, -1)
        scene = Scene(self._rows, row_of, np.empty(side * side + 2, np.int64), side, *self._grid)
        poses = np.empty((STEPS + 1, len(people), 4))
        note_poses(folk, scene, people, poses[0])
        threads = min(len(self._scratch), len(people) // self._share)
        if threads < 2:
            march(floor, rules, folk, scene, people, tick, self._scratch[0], poses[1:])
            return poses
        for step in range(STEPS):
            count = show(floor, folk, people, scene)
            own, *others = (
                (floor, rules, folk, scene, count * k // threads, count * (k + 1) // threads)
                + (tick + step, self._scratch[k])
                for k in range(threads)
            )
            running = [self._pool.submit(step_rows, *part) for part in others]
            step_rows(*own)
            for part in running:
                part.result()
            note_poses(folk, scene, people, poses[step + 1])
        return poses
