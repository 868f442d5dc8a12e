"""What is in the way when no posture takes hold of a load: the reach, or something else."""

import numpy as np

from mannequin._kernels.lifting import LOAD, NEAR
from mannequin._kernels.posing import HANDS
from mannequin.grasps import as_point
from mannequin.lifting.demands import worst_of
from mannequin.lifting.postures import Posture, stretched
from mannequin.lifting.station import Station
from mannequin.skeleton import BODY_NAMES, FOOT, HAND
from planners.handling.refusals import Unhandled
from planners.handling.rests import Rest
from planners.results import Bottleneck
from worlds.index import capsule_hits
from worlds.wording import spaced

SHORT = 0.02  # m by which the hands must fall short, for the reach to be what is at fault
FARTHEST = 0.6  # of the stature: an arm and a leaning trunk, by eye; it only words a refusal


def unsound(rest: Rest, station: Station, posture: Posture, stand_off: float) -> Unhandled:
    """For the best posture, which is not sound."""
    person, q = station.mannequin, stretched(station, posture, stand_off)
    wrists = station.wrists(posture.row[HANDS:LOAD])
    joints = person.body_poses(q)[:, :3, 3]
    lack = (wrists - joints[list(HAND)]).mean(axis=0)
    beyond = np.linalg.norm(lack) > SHORT
    q = station.in_the_world(q if beyond else posture.q)
    capsules = person.capsules(q)
    capsules[:, 6] += NEAR
    capsules[np.ix_(FOOT, (2, 5))] += 2.0 * NEAR
    faces = capsule_hits(station.world, capsules)
    if beyond:
        body = int(faces.argmax()) if faces.max() >= 0 else HAND[0]
        feet = joints[list(FOOT)].mean(axis=0) * (1.0, 1.0, 0.0)
        ahead, _, up = wrists.mean(axis=0) - feet
        high = lack[2] > lack[0]
        figure, way = (up, "above the ground") if high else (ahead, "ahead of the ankles")
        if -lack[2] > lack[0]:
            figure, way, lack = up, "above the ground", lack[::-1]
        why = (
            f"it is out of reach: to take hold, the wrists must be {figure:.2f} m {way}, and those "
            f"of a person of {person.stature:g} m come to about "
            f"{figure - lack[2 * high]:.2f} m there"
        )
        if faces[body] >= 0:
            why += (
                f", with the {spaced(BODY_NAMES[body])} at {station.world.part_name(faces[body])!r}"
            )
    elif stand_off > FARTHEST * person.stature:
        body = HAND[0]
        why = (
            f"it is out of reach: the nearest room to stand is {stand_off:.2f} m from it, and a "
            f"person of {person.stature:g} m reaches about {FARTHEST * person.stature:.2f} m"
        )
    else:
        body, fault = worst_of(posture.breaches)
        if fault == "has no room" and faces[body] >= 0:
            fault = f"meets {station.world.part_name(faces[body])!r}"
        why = f"no posture takes hold of it; in the best, the {spaced(BODY_NAMES[body])} {fault}"
    parts = (station.world.part_name(faces[body]),) if faces[body] >= 0 else ()
    at = as_point(capsules[body, :6].reshape(2, 3).mean(axis=0))
    where = Bottleneck(
        at, BODY_NAMES[body], parts, q=q[None], T_world_load=station.T_world_load, kind="reach"
    )
    return Unhandled(rest, why, where)
