"""Writing a result's folder in place of an earlier one's, of whatever kind."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args

from planners.results import Status
from planners.storage import names
from planners.storage.summaries import summary_in
from worlds.errors import InputError
from worlds.io.atomic import Content
from worlds.io.folders import check_files, replace_files
from worlds.io.marks import ANY, bears, marked

# Either says that a folder holds a result.
_SIGNS = {
    names.RESULT_FILE: rb'"status":\s*"(%b)"' % "|".join(get_args(Status)).encode(),
    names.REPORT_FILE: rb'<meta name="generator" content="mannequin-planner">',
}
# Users save files of these names over a result's, such as a roster or a recorded track.
_MARKS = {
    names.TRAJECTORIES_FILE: rb"\A# mannequin-planner trajectories",
    names.PEOPLE_TABLE: rb"\Aid,name,finished,",
    names.DAYS_TABLE: rb"\Aid,name,begins,",
    names.COMPARISON_TABLE: rb"\Aid,name,seeds_counted,",
    names.ASSESSMENT_TABLE: rb"\Aid,name,sex,stature_m,",
    names.STRAIN_TABLE: rb"\Atime_s,person,",
    names.KML_FILE: rb"<name>route</name>\s*<Placemark>.*? m of climb, ",
    names.GPX_FILE: rb'creator="mannequin-planner"',
    names.GEOJSON_FILE: rb'"stroke": .*"slowed_m": ',
}


def write_folder(folder: Path, files: Iterable[tuple[str, Content]]) -> list[Path]:
    """Write files by their names, which may lie in folders within. Gives the paths written."""
    return replace_files(folder, files, _earlier)


def check_folder(folder: Path, files: Collection[str]) -> None:
    """Raise now what `write_folder` would raise after long work."""
    check_files(folder, files, _earlier)


def _earlier(folder: Path) -> set[str]:
    """The files of the result that is there, and of the folders within that it lists."""
    summary, inner = _summary(folder), set()
    with suppress(OSError, KeyError, TypeError):
        listed = {
            each["folder"] for key in ("remedies", "outcomes") for each in summary.get(key, ())
        }
        inner = listed & {at.name for at in folder.iterdir() if at.is_dir() and not at.is_symlink()}
    return _own(folder, summary) | {
        f"{name}/{file}" for name in inner for file in _own(folder / name, _summary(folder / name))
    }


def _own(folder: Path, summary: Mapping[str, Any]) -> set[str]:
    """A result that is too damaged to list its files has all that are named as ours are."""
    by_name = marked(folder, dict.fromkeys(names.EVERY_FILE - _MARKS.keys(), ANY))
    if isinstance(listed := summary.get("files"), list):
        by_name = {name for name in by_name if name in listed or name == names.RESULT_FILE}
    elif not any(bears(folder / name, sign) for name, sign in _SIGNS.items()):
        by_name = set()
    return by_name | marked(folder, _SIGNS | _MARKS)


def _summary(folder: Path) -> dict[str, Any]:
    with suppress(InputError):
        return summary_in(folder)
    return {}
