"""The command that plays a result."""

from pathlib import Path
from typing import TYPE_CHECKING

from planners.cli.arguments import Switch
from planners.cli.motions import chosen_motion
from planners.cli.output import FAILURE, SUCCESS, complain, say, showing_progress
from worlds.errors import InputError

if TYPE_CHECKING:
    from planners.agents.simulation import Simulation
    from planners.results import Result

GIF_FILE = "motion.gif"


def view(
    folder: Path,
    /,
    *,
    show: str = "",
    gif: Path | None = None,
    frames: Path | None = None,
    force: Switch = False,
    person: str = "",
    walk: int | None = None,
) -> int:
    """Play a motion in a window, or draw it to files.

    Parameters
    ----------
    folder
        A folder that `plan` or `simulate` wrote.
    show
        The overlays to start with, separated by commas: roadmap, cylinder, footsteps, repair.
    gif
        Write this animated GIF. With no display, the default is motion.gif in the folder.
    frames
        Write PNG frames into this folder.
    force
        Replace a GIF that this program did not draw.
    person
        In a crowd's folder, the name of someone with whole-body motion.
    walk
        Which of that person's walks, from 1: one for each spell on the floor.
    """
    if gif is not None and gif.suffix.lower() != ".gif":
        raise InputError(f"--gif is {gif}; give a name that ends in .gif")
    result = _playable(folder, person, walk)
    if result is None or result.motion is None:
        return FAILURE

    from mannequin import view as viewer
    from planners.exports import check_target
    from planners.overlays import movers_of, overlays_of
    from planners.results import Result
    from planners.storage.summaries import is_crowd, load_summary
    from worlds.io.atomic import check_writable

    overlays = overlays_of(result, [name.strip() for name in show.split(",") if name.strip()])
    to_files = gif is not None or frames is not None
    in_window = not to_files and viewer.has_display()
    missing = [name for name in overlays.shown if name not in overlays.available]
    if not isinstance(result, Result) or is_crowd(load_summary(folder)):
        if missing:
            complain(f"a simulation has no {' or '.join(missing)} to show, only footsteps")
    elif result.trace is None and (missing or in_window):
        complain(f"{folder} has no trace of its plan, so the footsteps are the only overlay")
    elif missing:
        complain(f"this plan has no {' or '.join(missing)} to show")

    task, movers = result.task, movers_of(result, markers=True)
    scene = (task.world, result.motion, task.load)
    cast = task.mannequin if task.partner is None else task.people
    if in_window:
        say(_keys())
        viewer.play(*scene, mannequin=cast, overlays=overlays, movers=movers)
    elif not to_files:
        gif = folder / GIF_FILE
        complain(
            f"there is no display; open {_report(folder)} in a browser to play the motion. "
            f"It is also drawn to {gif}"
        )
    if gif is not None:
        check_target(gif, force, "--force")
    if frames is not None:
        check_writable(frames / "frame.png")
    for target, write in ((gif, viewer.write_gif), (frames, viewer.write_frames)):
        if target is not None:
            with showing_progress(f"drawing {target}") as progress:
                write(
                    *scene,
                    target,
                    progress,
                    mannequin=cast,
                    overlays=overlays,
                    movers=movers,
                )
            say(f"wrote {target}")
    return SUCCESS


def _playable(folder: Path, person: str, walk: int | None) -> "Result | Simulation | None":
    """As `chosen_motion`, but a folder with no motion to play has its report offered."""
    from planners.storage.names import REPORT_FILE

    report = folder / REPORT_FILE
    offer = f"open {report} in a browser to see what the folder holds"
    try:
        result = chosen_motion(folder, person, walk)
    except InputError as error:
        if report.is_file():
            raise InputError(f"{error}\n{offer}") from error
        raise
    if result is None and report.is_file():
        say(offer)
    return result


def _report(folder: Path) -> Path:
    """The folder's report, which is written if it is missing."""
    from planners.storage.names import REPORT_FILE

    if not (folder / REPORT_FILE).is_file():
        from planners.folders.reports import restore_report

        restore_report(folder)
    return folder / REPORT_FILE


def _keys() -> str:
    from mannequin.view.playback import KEYS

    mouse = {"Slider": "drag to scrub", "Ctrl+drag": "turn the camera", "Wheel": "zoom"}
    return "\n".join(f"{key:<12}{meaning}" for key, meaning in (KEYS | mouse).items())
