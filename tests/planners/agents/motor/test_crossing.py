import numpy as np
import pytest

from experiments.gait import grounds
from mannequin import Load
from mannequin.manoeuvres import moves
from mannequin.manoeuvres.abilities import run_up
from mannequin.manoeuvres.clips import Clip, Stance
from mannequin.skeleton import FIRST_DOF, FOOT, FOREARM
from tests.planners.agents.motor.driving import Drive, floor_with


def stream(near, width):
    return lambda xy: (xy[:, 0] < near) | (xy[:, 0] > near + width)


def planted_ends(motion):
    """The x of each heel and toe on the ground."""
    feet = motion.capsules[:, 0, list(FOOT)][motion.foot_contact[:, 0]]
    return np.concatenate([feet[:, 0] - feet[:, 6], feet[:, 3] + feet[:, 6]])


@pytest.mark.parametrize("stature", [1.5, 2.0])
@pytest.mark.parametrize("near", [4.0, 4.17, 4.33, 4.5])
def test_a_toe_lands_at_the_edge_of_the_widest_stream(stature, near):
    width = Drive(stature=stature).motor.size.gap
    drive = Drive(stature=stature, allowed=stream(near, width))
    assert drive.over(near, width) and drive.east(near + 2.0)
    assert drive.faults() == []
    ends = planted_ends(drive.motor.motion())
    assert 0.0 < near - ends[ends < near + width].max() < 0.08


def test_the_adjustment_is_shared_among_the_strides():
    for near in np.arange(5.0, 5.7, 0.1):
        drive = Drive(allowed=stream(near, 0.4))
        assert drive.east(1.5) and drive.over(near, 0.4)
        lengths = np.diff([option.foot[0] for option in drive.taken])[2:-1]
        assert len(lengths) >= 3 and np.ptp(lengths) < 0.03


def test_a_runner_leaps_what_a_walker_cannot_cross():
    assert not Drive(allowed=stream(7.3, 0.95)).over(7.3, 0.95)
    drive = Drive(speed=3.0, allowed=stream(7.3, 0.95))
    assert drive.over(7.3, 0.95)
    assert drive.faults() == []


@pytest.mark.parametrize("stature", [1.5, 1.75, 2.0])
def test_the_highest_hurdle_is_taken_in_a_stride(stature):
    height = Drive(stature=stature).motor.size.hurdle
    drive = Drive(grounds.sill(height, 0.1, 3.3), stature)
    assert drive.motor.stride_over(Stance(3.3, 0, 0, 0), 0.1, height + 0.01, 1.3, 0.0) == []
    assert drive.over(3.3, 0.1, height) and drive.east(5.0)
    assert all(option.stance.z == pytest.approx(0.0, abs=1e-6) for option in drive.taken)
    assert drive.faults() == []


def gesture(motor, dof, by, frames=30, back=True):
    """A clip that changes one coordinate on the spot, and perhaps changes it back."""
    q = np.tile(motor.pose(), (frames + 1, 1))
    q[:, dof] += by * np.sin(np.linspace(0.0, np.pi if back else np.pi / 2, frames + 1)) ** 2
    return Clip(q, np.ones((len(q), 2), bool), motor.stance)


@pytest.mark.parametrize("back", [True, False])
def test_walking_goes_on_after_a_clip(back):
    drive, elbow = Drive(), FIRST_DOF[FOREARM[0]]
    assert drive.to(1, 1, 90)
    drive.motor.rest(0.0)
    assert drive.motor.perform(gesture(drive.motor, elbow, 1.5, back=back))
    assert drive.to(2, 3, 0)
    assert drive.faults(2, 3, 0) == []
    assert drive.motor.motion().q[:, 0, elbow].max() > 1.6


def test_walking_goes_on_at_once_after_a_jump():
    drive = Drive(grounds.sill(-2.0, 0.9, 3.0))
    motor, task = drive.motor, drive.task
    near = run_up(task.mannequin, "jump", 0.0)[0]
    assert drive.to(3.0 - near)
    motor.rest(0.0)
    here = task.world, task.mannequin, motor.pose(), motor.stance, motor.rate
    assert motor.perform(moves.jump(*here, near, 0.9, 0.0))
    assert drive.to(6.0)
    assert drive.faults(6, 0, 0) == []


def test_no_step_is_offered_on_all_fours_until_the_body_is_up_again():
    drive = Drive()
    motor, standing = drive.motor, drive.motor.pose()

    def here():
        return drive.task.world, drive.task.mannequin, motor.pose(), motor.stance, motor.rate

    assert motor.perform(moves.get_down(*here())) and motor.perform(moves.crawl(*here(), 0.3, 0.2))
    motor.rest(0.5)
    assert motor.candidates(1.3, 0.0, 0.0) == []
    assert motor.perform(moves.get_up(*here(), standing))
    assert drive.to(3.0)
    assert drive.faults(3, 0, 0) == []


def test_an_unsound_clip_is_refused_with_its_reason_and_changes_nothing():
    drive, elbow = Drive(floor_with(((0.3, 1), (-1, 1), (0, 2)))), FIRST_DOF[FOREARM[0]]
    motor = drive.motor
    hovering = gesture(motor, 2, 0.05, back=False)
    hovering.contact[1:-1] = False
    for clip, reason in (
        (gesture(motor, elbow, 1.5), "the left hand meets the world"),
        (gesture(motor, elbow, -1.0), "the joint of the left forearm passes its limit"),
        (gesture(motor, elbow, 0.3, frames=2), "the body jolts"),
        (gesture(motor, 0, -0.1), "the feet are not planted"),
        (hovering, "the feet are not planted"),
    ):
        assert not motor.perform(clip)
        assert motor.refusal == reason and motor.time == 0.0
    assert drive.faults(0, 0, 0) == []


def test_no_clip_is_performed_with_a_load():
    motor = Drive(load=Load.box((0.3, 0.5, 0.3), 8)).motor
    assert not motor.perform(gesture(motor, 0, 0.0))
    assert motor.refusal == "the hands hold a load"
