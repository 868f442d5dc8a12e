"""The command that plays a result."""

from pathlib import Path

from planners.cli.arguments import solved_result
from planners.cli.output import FAILURE, SUCCESS, complain, say, showing_progress

GIF_FILE = "motion.gif"


def view(folder: Path, /, *, gif: Path | None = None, frames: Path | None = None) -> int:
    """Play a planned motion in a window, or draw it to files.

    Parameters
    ----------
    folder
        A folder that `plan` wrote.
    gif
        Write this animated GIF. With no display, the default is motion.gif in the folder.
    frames
        Write PNG frames into this folder.
    """
    result = solved_result(folder)
    if result is None or result.motion is None:
        return FAILURE

    from mannequin import view as viewer
    from worlds.io.atomic import check_writable

    scene = (result.task.world, result.motion, result.task.load)
    if gif is None and frames is None:
        if viewer.has_display():
            viewer.play(*scene)
            return SUCCESS
        gif = folder / GIF_FILE
        complain(f"there is no display, so the motion is drawn to {gif}")
    for path in filter(None, (gif, frames and frames / "frame.png")):
        check_writable(path)
    for target, write in ((gif, viewer.write_gif), (frames, viewer.write_frames)):
        if target is not None:
            with showing_progress(f"drawing {target}") as progress:
                write(*scene, target, progress=progress)
            say(f"wrote {target}")
    return SUCCESS
