"""A second opinion on clearance, from pybullet, which shares no code with the verifier."""

from contextlib import closing

import numpy as np
from scipy.spatial.transform import Rotation

from experiments.trust.culling import near_triangles
from experiments.trust.engines import Bullet
from experiments.trust.samples import sampled

REACH = 0.1  # m; the greatest clearance that is measured


def clearance(world, motion, box=None, substeps=1):
    """The least distance in metres from the capsules and a box load to the world, up to REACH.

    It is negative where they overlap. Each step between frames is sampled `substeps` times.
    """
    samples, least = sampled(motion, (), box, "ends", substeps), REACH
    triangles = world.vertices[world.faces] - samples.origin
    capsules = samples.capsules.reshape(len(samples.capsules), -1, 7)
    ends = capsules[..., :6].reshape(len(capsules), -1, 2, 3)
    near = near_triangles(ends, capsules[..., 6].max(axis=0), triangles, REACH)
    with closing(Bullet(REACH)) as bullet:
        if len(near.sample):
            poses = np.unique(capsules[near.sample, near.part], axis=0)
            least = bullet.capsules_to_mesh(poses, triangles[np.unique(near.other)]).min()
        if box is not None:
            turns = Rotation.from_matrix(samples.R_world_load).as_quat()
            poses = np.column_stack([samples.middles, turns])
            least = min(least, bullet.box_to_mesh(np.array(box.size), poses, triangles).min())
    return least
