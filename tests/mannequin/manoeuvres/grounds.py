"""People, obstacles and a verdict, for the tests of the manoeuvres."""

import functools
import math

import numpy as np

from mannequin import Mannequin, Motion, walk
from mannequin.manoeuvres.abilities import run_up
from mannequin.manoeuvres.clips import Clip, Stance
from mannequin.manoeuvres.moves import climb, crawl, get_down, get_up, jump, step_over
from planners.tasks import Place, Task
from planners.verifier import verify
from tests.figures import block, room
from worlds import World

STOUT, ANYONE, SLIM = Mannequin(1.5, 75), Mannequin(), Mannequin(2.0, 70)
PEOPLE = (STOUT, ANYONE, SLIM)
ORIGIN, FLOOR, RATE = Stance(0.0, 0.0, 0.0, 0.0), room(), 30


def terrace(*spans):
    """Blocks across the way: from x, to x, and the height of the top."""
    return World.from_parts(block("block", (a, b), (-2, 2), (-3, top)) for a, b, top in spans)


@functools.cache
def at_ease(person):
    return walk(FLOOR, [(0, 0, 0, 0), (1, 0.3, 0, 0)], mannequin=person).q[0, 0]


def hurdle(person, height, depth, off=0.0, rate=RATE):
    near = run_up(person, "step_over", height)[0] + off
    world = terrace((-2, 5, 0), (near, near + depth, height))
    return world, step_over(world, person, at_ease(person), ORIGIN, rate, near, depth, height)


def ledge(person, rise, off=0.0, rate=RATE):
    near = run_up(person, "climb", rise)[0] + off
    world = terrace((-2, near, 0), (near, 5, rise))
    return world, climb(world, person, at_ease(person), ORIGIN, rate, near, rise)


def gap(person, width, rise=0.0, off=0.0, rate=RATE):
    near = run_up(person, "jump", rise)[0] + off
    world = terrace((-2, near, 0), (near + width, 5, rise))
    return world, jump(world, person, at_ease(person), ORIGIN, rate, near, width, rise)


def crawled(world, person, cycles, pose=None, stance=ORIGIN, rate=RATE):
    """The clips of getting down, of each cycle (ahead, turn), and of getting up."""
    pose = at_ease(person) if pose is None else pose
    clips = [get_down(world, person, pose, stance, rate)]
    for cycle in cycles:
        clips.append(crawl(world, person, clips[-1].q[-1], clips[-1].end, rate, *cycle))
    return [*clips, get_up(world, person, clips[-1].q[-1], clips[-1].end, rate, pose)]


def joined(clips):
    q = np.vstack([clips[0].q[:1], *(clip.q[1:] for clip in clips)])
    contact = np.vstack([clips[0].contact[:1], *(clip.contact[1:] for clip in clips)])
    return Clip(q, contact, clips[-1].end)


def faults_of(world, person, clip, rate=RATE, start=ORIGIN):
    q = clip.q[:, None]
    motion = Motion(np.arange(len(q)) / rate, q, person.capsules(q), clip.contact[:, None])
    ends = (Place(end[:3], math.degrees(end.heading)) for end in (start, clip.end))
    task = Task(world, *ends, mannequin=person)
    return [str(fault) for fault in verify(task, motion).faults]
