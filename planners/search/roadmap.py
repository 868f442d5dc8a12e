"""A learned roadmap as a value, and its file."""

from __future__ import annotations

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from planners._kernels.steering import MODES, STATE
from planners.search.system import System
from worlds.arrays import Floats, Ints
from worlds.bounded import MAX_COORDINATE
from worlds.errors import InputError
from worlds.io.archive import pack, unpack
from worlds.io.atomic import write_atomically

VERSION = 1
MAX_NODES = 20_000
MAX_EDGES = 200_000


@dataclass(frozen=True, eq=False)
class Roadmap:
    """A directed graph of free states, good for one world, person and load, and for any cost.

    `states` is N×10: x, y, z, the heading in radians, and the load's x, y, z, roll, pitch and yaw
    in the carrier's frame. `roles` (N) is 0 for a guard and 1 for a connector. `edges` is E×3: the
    node left, the node reached and the way of steering; rows 2k and 2k + 1 run opposite ways.
    `key` names what it was learned for.
    """

    states: Floats
    roles: Ints
    edges: Ints
    key: str

    @property
    def node_count(self) -> int:
        return len(self.states)

    @property
    def edge_count(self) -> int:
        return len(self.edges)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the roadmap as an .npz file."""
        arrays = {"states": self.states, "roles": self.roles, "edges": self.edges}
        marks = {"version": np.array(VERSION), "key": np.array(self.key)}
        write_atomically({Path(path): pack(marks | arrays)})

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Roadmap:
        """Read what `save` wrote."""
        arrays = unpack(Path(path))
        again = "make it with `mannequin learn`"
        if "version" not in arrays or "roles" not in arrays:
            raise InputError(f"{path}: this is not a roadmap; {again}")
        if arrays["version"].tolist() != VERSION:
            raise InputError(
                f"{path}: version is {arrays['version']}, and this release reads {VERSION}; "
                "upgrade mannequin-planner"
            )
        empty = np.empty(())
        states, roles, edges = (arrays.get(name, empty) for name in ("states", "roles", "edges"))
        if not (
            "key" in arrays
            and (states.dtype, roles.dtype, edges.dtype) == (np.float64, np.int64, np.int64)
            and roles.ndim == 1
            and states.shape == (len(roles), STATE)
            and edges.shape[1:] == (3,)
            and len(edges) % 2 == 0
            and len(roles) <= MAX_NODES
            and len(edges) <= MAX_EDGES
            and (np.abs(states) < MAX_COORDINATE).all()
            and ((edges >= 0) & (edges < (len(roles), len(roles), MODES))).all()
        ):
            raise InputError(f"{path}: the roadmap is damaged; {again}")
        return cls(states.copy(), roles.copy(), edges.copy(), str(arrays["key"]))


def key_of(system: System) -> str:
    """A hash of the world, the person and the load, as the task gives them."""
    task, load = system.task, system.task.load
    digest = hashlib.sha256(task.world.digest.encode())
    digest.update(np.array([task.mannequin.stature, task.mannequin.mass], dtype=float).tobytes())
    if load is not None:
        load = load._carried if any(load.turn) else load
        for array in (load.vertices, load.faces, np.array(load.grasps), np.array(load.level)):
            digest.update(array.tobytes())
    return digest.hexdigest()
