"""A second opinion on clearance, from pybullet, which shares no code with the verifier."""

from contextlib import closing

import numpy as np
from scipy.spatial.transform import Rotation

from experiments.trust.engines import Bullet
from experiments.trust.samples import sampled

REACH = 0.1  # m; the greatest clearance that is measured


def clearance(world, motion, box=None, substeps=1):
    """The least distance in metres from the capsules and a box load to the world, up to REACH.

    It is negative where they overlap. Each step between frames is sampled `substeps` times.
    """
    samples = sampled(motion, (), box, "ends", substeps)
    triangles = world.vertices[world.faces] - samples.origin
    with closing(Bullet(REACH)) as bullet:
        gaps = [bullet.capsules_to_mesh(samples.capsules.reshape(-1, 7), triangles)]
        if box is not None:
            turns = Rotation.from_matrix(samples.R_world_load).as_quat()
            poses = np.column_stack([samples.middles, turns])
            gaps.append(bullet.box_to_mesh(np.array(box.size), poses, triangles))
    return np.concatenate(gaps).min()
