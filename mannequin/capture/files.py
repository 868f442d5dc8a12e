"""Reading a motion-capture file: BVH, or AMC with its ASF skeleton."""

from contextlib import suppress
from pathlib import Path

from mannequin.capture import amc, asf, bvh, roles
from mannequin.capture.capture import Capture, capture_of
from mannequin.capture.recording import Recording
from mannequin.capture.text import MAX_MOTION_BYTES, MAX_SKELETON_BYTES, read_lines
from worlds.errors import InputError
from worlds.io.source import naming


def read_capture(
    path: str | Path,
    *,
    skeleton: str | Path | None = None,
    joint_map: str | Path | None = None,
    frame_rate: float | None = None,
) -> Capture:
    """The motion in a .bvh or .amc file.

    `skeleton` is an AMC file's ASF; by default it is looked for in the same folder. `joint_map`
    is a TOML file of role = "joint name". `frame_rate`, in hertz, replaces a BVH file's own rate
    and the 120 assumed for AMC.
    """
    check_rate("frame_rate", frame_rate)
    with naming(joint_map):
        given = {} if joint_map is None else roles.read_map(Path(joint_map))
    recording = _recording(Path(path), None if skeleton is None else Path(skeleton), frame_rate)
    with naming(path):
        return capture_of(recording, roles.assign(recording, given))


def check_rate(field: str, rate: float | None) -> None:
    low, high = bvh.RATE_RANGE
    if rate is not None and not low <= rate <= high:
        raise InputError(f"{field} is {rate:g}; give {low:g} to {high:g}, in hertz")


def _recording(path: Path, skeleton: Path | None, rate: float | None) -> Recording:
    suffix = path.suffix.lower()
    with naming(path):
        if suffix == ".asf":
            raise InputError("is a skeleton with no motion; give the .amc file that goes with it")
        if suffix not in (".bvh", ".amc"):
            raise InputError("is not named .bvh or .amc; export the capture in one of those")
        lines = read_lines(path, MAX_MOTION_BYTES)
        if suffix == ".bvh":
            if skeleton is not None:
                raise InputError("holds its own skeleton; give `skeleton` only for an .amc file")
            return bvh.read(lines, rate)
        skeleton = skeleton or _skeleton_beside(path)
    with naming(skeleton):
        bones = asf.read(read_lines(skeleton, MAX_SKELETON_BYTES))
    with naming(path):
        return amc.read(lines, bones, rate)


def _skeleton_beside(path: Path) -> Path:
    found: dict[str, Path] = {}
    with suppress(OSError):
        files = sorted(file for file in path.parent.iterdir() if file.suffix.lower() == ".asf")
        # macOS leaves a hidden "._" twin beside each file on a foreign disk.
        found = {file.stem.lower(): file for file in files if not file.name.startswith("._")}
    stems = dict.fromkeys((path.stem, path.stem.rpartition("_")[0], path.stem.partition("_")[0]))
    for stem in stems:
        if stem.lower() in found:
            return found[stem.lower()]
    if len(found) == 1:
        return next(iter(found.values()))
    wanted = " or ".join(f"{stem}.asf" for stem in stems if stem)
    raise InputError(f"has no skeleton; put it in the same folder as {wanted}")
