"""One run of the batch: draw a task, plan it, and check the motion again."""

import time
from typing import Any

from experiments.trust.checking import check
from experiments.trust.samples import WAYS
from experiments.trust.tasks import drawn
from planners.batches import Call
from planners.clock import Clock
from planners.pipeline import answer
from planners.remedies.probing import effort_for
from worlds import InputError

EFFORT = 0.5  # of a probe's: about a second's work, which ends a search alike on every machine
TIMEOUT = 120.0  # s, which only a search that does not count its effort would reach


def trial(call: Call) -> dict[str, Any]:
    given, began = call.arguments, time.process_time()
    task = drawn(given["family"], call.seed, given["number"])
    clock = Clock(time.monotonic() + TIMEOUT)
    clock.effort = EFFORT * effort_for(task)
    try:
        result = answer(task, given["number"], clock)
        status, reason, motion = str(result.status), result.reason, result.motion
    except InputError as error:  # such as a load that this person cannot hold
        status, reason, motion = "refused", str(error), None
    planned = time.process_time()
    found: dict[str, Any] = {"status": status, "reason": reason}
    if status == "solved" and motion is not None:
        found["frames"] = len(motion.time)
        found["ways"] = {way: check(task, motion, way, given["margin"]) for way in WAYS}
    return found | {"planning": planned - began, "checking": time.process_time() - planned}
