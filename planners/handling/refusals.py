"""Why a load cannot be handled where it rests."""

import numpy as np

from mannequin.grasps import as_point
from mannequin.lifting.clips import Flaw
from mannequin.motion import Motion
from mannequin.skeleton import BODY_NAMES
from planners.clock import NotFound
from planners.handling.rests import Rest
from planners.results import Bottleneck
from worlds.wording import spaced

NO_FOOTING = "the feet find no firm ground beside it"
VERBS = {"pick": "picked up", "put": "put down"}


class Unhandled(NotFound):
    """No way was found to handle the load at the `end` of a rest; or at "both", with one grip."""

    def __init__(
        self, rest: Rest, why: str, where: Bottleneck | None = None, end: str = ""
    ) -> None:
        self.end, self.why = end or rest.end, why
        self.bottleneck = where or Bottleneck(rest.base, "load", (), kind="reach")
        at = ", ".join(f"{round(value, 2) + 0.0:g}" for value in rest.base)
        verb = VERBS.get(rest.end, "handled")
        super().__init__(why if end else f"the load cannot be {verb} at ({at}): {why}")


def unheld(rest: Rest, why: str, end: str = "") -> Unhandled:
    """For a load that has no grip."""
    return Unhandled(rest, why, Bottleneck(rest.base, "load", (), kind="hold"), end)


def flawed(rest: Rest, motion: Motion, flaw: Flaw, part: str) -> Unhandled:
    """For a lift that has a flaw, in which it may meet a part of the world."""
    assert motion.T_world_load is not None
    pose, mover = motion.T_world_load[flaw.frame], flaw.mover
    at = rest.base
    if mover in BODY_NAMES:
        at = as_point(
            np.mean(
                motion.capsules[flaw.frame, 0, BODY_NAMES.index(mover), :6].reshape(2, 3), axis=0
            )
        )
    named = mover if mover in BODY_NAMES else "load"
    where = Bottleneck(
        at, named, (part,) * bool(part), q=motion.q[flaw.frame], T_world_load=pose, kind="reach"
    )
    return Unhandled(
        rest, f"in the best lift that was found, the {spaced(mover)} {flaw.why}", where
    )
